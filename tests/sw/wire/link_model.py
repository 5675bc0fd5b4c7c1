"""The device's end of docs/reference/link.md, behind a serial port in made-up time.

It lets a test try thousands of losses, and wait out any silence, in a moment.
"""

import struct
import zlib
from contextlib import closing, contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from litepqc.soc.link import FrameKind
from litepqc.sw.host.wire import line
from litepqc.sw.host.wire.link import Link

PAUSE_SECONDS = 0.042
PAUSE = None
HEADER = struct.Struct("<BBHIII")


def checked(data):
    return data + zlib.crc32(data).to_bytes(4, "little")


class Model:
    """One buffer, and a command whose result counts the commands that have run."""

    def __init__(self, size):
        self.buffer, self.commands, self.sent = bytearray(size), 0, bytearray()
        self.session = self._runs = 0
        self._program = self._serve()
        next(self._program)
        self.take = self._program.send

    def _serve(self):
        last, typed = 0, False
        while True:
            byte = yield
            if byte is PAUSE:
                if typed and last in b"\r\n\3":
                    self.session = 0
                last, typed = 0, True
                continue
            typed = typed and (32 <= byte <= 127 or byte in b"\r\n\3")
            begins, last = (last, byte) == (0xFF, 0x96), byte
            if begins and (yield from self._receive(header := bytearray(16), 0, 16)):
                yield from self._request(*HEADER.unpack(header))

    def _receive(self, place, start, length):
        crc = bytearray()
        for k in range(length + 4):
            if (byte := (yield)) is PAUSE:
                return False
            if k < length:
                place[start + k] = byte
            else:
                crc.append(byte)
        return checked(place[start : start + length]).endswith(crc)

    def _request(self, kind, _, length, session, tag, offset):
        answer, payload = FrameKind.DONE, b""
        if kind == FrameKind.OPEN:
            self._runs = self._runs if session == self.session else 0
            self.session, payload = session, b"code=model\n"
        elif kind in (FrameKind.CLOSE, FrameKind.PING):
            if kind == FrameKind.CLOSE and session == self.session:
                self.session = 0
        elif session != self.session:
            answer = FrameKind.NO_SESSION
        elif kind == FrameKind.WRITE:
            if not (yield from self._receive(self.buffer, offset, length)):
                return
        elif kind == FrameKind.READ:
            payload = self.read(offset, length)
        else:
            if offset == self._runs + 1:
                self._runs, self.commands = offset, self.commands + 1
            payload = self.commands.to_bytes(16, "little")
        self.sent += b"\xff\xff\xff\x96"
        self.sent += checked(HEADER.pack(answer, 1, len(payload), session, tag, 0))
        self.sent += checked(payload) if payload else b""

    def read(self, offset, length):
        return bytes(self.buffer[offset : offset + length])


class Port:
    """What `Line` uses of pyserial. Time passes only while the host waits."""

    is_open = True

    def __init__(self, model, to_device, to_host):
        self._model, self._to_device, self._to_host = model, to_device, to_host
        self.now = self._last_byte = 0.0
        self._waiting = bytearray()

    @property
    def in_waiting(self):
        return len(self._waiting)

    def write(self, data):
        for byte in self._to_device(data):
            self._model.take(byte)
            self._last_byte = self.now
        self._waiting += self._to_host(bytes(self._model.sent))
        self._model.sent.clear()

    def read(self, count):
        if count > len(self._waiting):
            self.now += 0.02
            if self.now - self._last_byte > PAUSE_SECONDS:
                self._model.take(PAUSE)
        data, self._waiting = self._waiting[:count], self._waiting[count:]
        return bytes(data)

    def close(self):
        pass


@contextmanager
def modelled(model, to_device=bytes, to_host=bytes):
    """A `Link` to `model` with the usual baud rate and timeout. It is not yet open."""
    port = Port(model, to_device, to_host)
    with (
        patch.object(line.serial, "serial_for_url", lambda *_, **__: port),
        patch.object(line, "time", SimpleNamespace(monotonic=lambda: port.now)),
        closing(Link(line.Line("model", 3_000_000, 8.0), 8.0)) as link,
    ):
        yield link
