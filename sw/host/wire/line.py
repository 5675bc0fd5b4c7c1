"""A serial port as a carrier of frames."""

import errno
import os
import termios
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress
from typing import cast

import serial

from litepqc.sw.host.errors import DeviceError, SettingError
from litepqc.sw.host.wire.frames import Decoder, Frame
from litepqc.sw.host.wire.holders import Holder, find_holders

_POLL_SECONDS = 0.02
_TRAILER = b"\0"
"""Follows each frame. If all of a frame were lost but a last byte that happens to be Enter, the
device would take that for a person at the console, and end the session."""
_HINTS = {
    errno.EAGAIN: "another program is using it",
    errno.EACCES: "permission denied (serial ports usually belong to the group dialout)",
}


class StalledError(DeviceError):
    """The port takes no more bytes."""


class Line:
    """Sends and receives frames on `port`, a device's path or a pyserial URL.

    Attributes:
        heard: How many bytes have come, in frames or not.
    """

    def __init__(self, port: str, baudrate: int, timeout: float) -> None:
        self.name, self.baudrate, self.heard = port, baudrate, 0
        self._decoder = Decoder()
        # Before opening, which would change the terminal's settings. It would also show secrets.
        if terminals := [holder for holder in find_holders(port) if holder.surely_reads]:
            raise DeviceError(f"cannot open {port}: another program is using it{_close(terminals)}")
        try:
            self._port = serial.serial_for_url(
                port,
                baudrate=baudrate,
                timeout=_POLL_SECONDS,
                write_timeout=None if port.startswith("rfc2217:") else timeout,  # It has none.
                exclusive=True,
            )
        except Exception as error:  # pyserial lets those of termios and of its URLs through.
            kind = SettingError if isinstance(error, ValueError) else DeviceError
            raise kind(f"cannot open {port}: {_reason(error)}{self.rivals()}") from error
        # An FTDI chip otherwise holds each reply back for 16 ms. Other ports have no such setting.
        with suppress(AttributeError, NotImplementedError, ValueError):
            cast("serial.Serial", self._port).set_low_latency_mode(True)

    def send(self, frame: Frame) -> None:
        with self._reporting():
            self._port.write(frame.encode() + _TRAILER)

    def receive(self, seconds: float) -> Frame | None:
        """The next intact frame, if one comes in time."""
        deadline = time.monotonic() + seconds
        while not (frame := self._decoder.take()):
            if time.monotonic() > deadline:
                return self._decoder.overtake()
            with self._reporting():
                data = self._port.read(max(self._decoder.wanted, self._port.in_waiting))
            self.heard += len(data)
            self._decoder.feed(data)
        return frame

    def rivals(self) -> str:
        """The end of an error's message, if other programs have the port open and may be why."""
        holders = find_holders(self.name)
        return _close(holders) if holders else ""

    def close(self) -> None:
        with suppress(OSError):
            self._port.close()

    @contextmanager
    def _reporting(self) -> Generator[None]:
        if not self._port.is_open:
            raise DeviceError(f"{self.name} has been closed")
        try:
            yield
        except serial.SerialTimeoutException as error:
            with suppress(OSError, termios.error):  # Or closing the port would wait as well.
                self._port.reset_output_buffer()
            raise StalledError(f"{self.name} has stopped taking data{self.rivals()}") from error
        except OSError as error:
            reason = _reason(error) + self.rivals()
            raise DeviceError(f"lost the connection to {self.name}: {reason}") from error


def _close(holders: list[Holder]) -> str:
    return f"; the port is still open in {' and '.join(map(str, holders))}, so close that first"


def _reason(error: Exception) -> str:
    """The cause, without the wrapping that pyserial gives it."""
    cause = error.__context__ or error
    if isinstance(cause, OSError) and cause.errno:
        return _HINTS.get(cause.errno) or cause.strerror or os.strerror(cause.errno)
    return "it is not a serial port" if cause.args[:1] == (errno.ENOTTY,) else str(error)
