"""A serial port as a carrier of frames."""

import errno
import os
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress

import serial

from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.frames import Decoder, Frame

_POLL_SECONDS = 0.02
_HINTS = {
    errno.EAGAIN: "another program is using it",
    errno.EACCES: "permission denied (serial ports usually belong to the group dialout)",
}


class Line:
    """Sends and receives frames on `port`, a device's path or a pyserial URL.

    Attributes:
        heard: How many bytes have come, in frames or not.
    """

    def __init__(self, port: str, baudrate: int, timeout: float) -> None:
        if baudrate <= 0:
            raise InputError(f"the baud rate must be positive, not {baudrate}")
        self.name, self.baudrate, self.heard = port, baudrate, 0
        self._decoder = Decoder()
        try:
            self._port = serial.serial_for_url(
                port,
                baudrate=baudrate,
                timeout=_POLL_SECONDS,
                write_timeout=None if port.startswith("rfc2217:") else timeout,  # It has none.
                exclusive=True,
            )
        except Exception as error:  # pyserial lets those of termios and of its URLs through.
            raise DeviceError(f"cannot open {port}: {_reason(error)}") from error

    def send(self, frame: Frame) -> None:
        with self._reporting():
            self._port.write(frame.encode())

    def receive(self, seconds: float) -> Frame | None:
        """The next intact frame, if one comes in time."""
        deadline, heard = time.monotonic() + seconds, self.heard
        while not (frame := self._decoder.take()):
            if time.monotonic() > deadline:
                if self.heard == heard:
                    self._decoder.abandon()
                return None
            with self._reporting():
                data = self._port.read(max(self._decoder.wanted, self._port.in_waiting))
            self.heard += len(data)
            self._decoder.feed(data)
        return frame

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
            raise DeviceError(f"{self.name} has stopped taking data") from error
        except OSError as error:
            raise DeviceError(f"lost the connection to {self.name}: {_reason(error)}") from error


def _reason(error: Exception) -> str:
    """The cause, without the wrapping that pyserial gives it."""
    cause = error.__context__ or error
    if isinstance(cause, OSError) and cause.errno:
        return _HINTS.get(cause.errno) or cause.strerror or os.strerror(cause.errno)
    return "it is not a serial port" if cause.args[:1] == (errno.ENOTTY,) else str(error)
