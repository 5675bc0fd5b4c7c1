"""Reliable reads, writes and commands over a line that may damage, drop or add bytes.

The device answers requests in order, and each copy of a request has a new, higher tag. So a reply
proves that every unanswered request before it is lost. Silence proves nothing, and only brings a
ping, whose reply does.
"""

import secrets
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.frames import MAX_PAYLOAD, Frame, Kind
from litepqc.sw.host.line import Line

VERSION = 1

_MIN_PAYLOAD = 32
_PAYLOAD_STEP = 32
_WINDOW_BYTES = 32768  # 100 ms at 3 Mbaud.
_WINDOW_FRAMES = 64  # So many reads fit in the device's queue.
_MAX_LOSSES = 200  # In a row.
_FIRST_PING_SECONDS = 0.1
_BUSY_PING_SECONDS = 1.0

Advance = Callable[[int], None]
"""Told how many bytes have been moved."""


def _ignore(_: int) -> None:
    pass


class Link:
    """A session with the device on `line`, which may be silent for `timeout` seconds at a time.

    After an exception, only `open` and `close` may be called.

    Attributes:
        resends: How many requests have had to be sent again.
        carried: Bytes of the answered requests and their replies, with framing but without pings.
    """

    def __init__(self, line: Line, timeout: float) -> None:
        self.line, self.timeout = line, timeout
        self.resends = self.carried = 0
        self._session = self._tag = self._runs = 0
        self._payload = MAX_PAYLOAD
        self._answered = self._settled = False

    def open(self) -> dict[str, str]:
        """Ends any session that the device has, begins a new one, and returns its description."""
        self._session, self._tag, self._runs = 1 + secrets.randbelow(2**32 - 1), 0, 0
        reply = self._ask(Frame(Kind.OPEN))
        if reply.target != VERSION:
            raise DeviceError(
                f"{self.line.name} speaks version {reply.target} of the link, and this litepqc "
                f"version {VERSION}; rebuild the device's bitstream with it"
            )
        lines = bytes(reply.payload).decode(errors="replace").splitlines()
        return {name: value for name, _, value in (line.partition("=") for line in lines)}

    def write(self, buffer: int, data: bytes, advance: Advance = _ignore) -> None:
        whole, done = Frame(Kind.WRITE, buffer, len(data), payload=memoryview(data)), 0
        for part, _ in self._exchange(whole) if data else ():
            advance(done := done + part.length)

    def read(self, buffer: int, length: int, advance: Advance = _ignore) -> bytes:
        data, done = bytearray(length), 0
        for part, reply in self._exchange(Frame(Kind.READ, buffer, length)) if length else ():
            memoryview(data)[part.offset : part.offset + part.length] = reply.payload
            advance(done := done + part.length)
        return bytes(data)

    def run(self, command: int, argument: int = 0, waiting: Advance = _ignore) -> bytes:
        """Runs `command` exactly once, for as long as it takes, and returns its result."""
        self._runs += 1
        request = Frame(Kind.RUN, command, argument, offset=self._runs)
        return bytes(self._ask(request, waiting).payload)

    def close(self) -> None:
        """Gives the line back to the console. It does not wait for a device in trouble."""
        with suppress(DeviceError):
            if self._settled:
                self._ask(Frame(Kind.CLOSE))
            elif self._answered:
                self._send(Frame(Kind.CLOSE))
        self._answered = self._settled = False
        self.line.close()

    def _ask(self, request: Frame, waiting: Advance = _ignore) -> Frame:
        [(_, reply)] = self._exchange(request, waiting)
        return reply

    def _exchange(self, whole: Frame, waiting: Advance = _ignore) -> Iterator[tuple[Frame, Frame]]:
        """Each part of a request with its reply, once, in any order."""
        self._settled = False
        unsent: deque[Frame] = deque([whole])
        in_flight: deque[Frame] = deque()
        losses = 0
        while unsent or in_flight:
            while unsent and len(in_flight) < min(_WINDOW_FRAMES, _WINDOW_BYTES // self._payload):
                part, *rest = _split(unsent.popleft(), self._payload)
                unsent.extendleft(rest)
                in_flight.append(self._send(part))

            reply = self._next_reply(waiting)
            while in_flight and in_flight[0].tag < reply.tag:
                unsent.appendleft(in_flight.popleft())
                self._payload = max(self._payload // 8 * 4, _MIN_PAYLOAD)
                self.resends += 1
                losses += 1
            if in_flight and in_flight[0].tag == reply.tag:
                self._check(reply)
                self._payload = min(self._payload + _PAYLOAD_STEP, MAX_PAYLOAD)
                self.carried += len(in_flight[0].encode()) + len(reply.encode())
                losses = 0
                yield in_flight.popleft(), reply
            elif losses > _MAX_LOSSES:
                raise DeviceError(f"the line to {self.line.name} is too noisy to carry data")
        self._settled = True

    def _send(self, request: Frame) -> Frame:
        self._tag += 1
        request = replace(request, session=self._session, tag=self._tag)
        self.line.send(request)
        return request

    def _next_reply(self, waiting: Advance) -> Frame:
        """Pings at growing intervals until a reply comes. A busy device may take any time."""
        interval, silence = _FIRST_PING_SECONDS, 0.0
        while silence < self.timeout:
            frame = self.line.receive(min(interval, self.timeout - silence))
            if frame is None:
                silence += interval
                interval *= 1.5
                self._send(Frame(Kind.PING))
            elif frame.is_reply and frame.session == self._session:
                self._answered = True
                if frame.kind != Kind.BUSY:
                    return frame
                interval, silence = min(interval, _BUSY_PING_SECONDS), 0.0
                waiting(0)
        raise DeviceError(self._explain_silence())

    def _explain_silence(self) -> str:
        name, speed = self.line.name, f"{self.line.baudrate} baud"
        if self._answered:
            return f"{name} has stopped answering"
        if self.line.heard:
            return f"the device on {name} is not a litepqc, or does not use {speed}"
        return f"no answer from {name} at {speed}; is it on, with a litepqc bitstream loaded?"

    def _check(self, reply: Frame) -> None:
        if reply.kind == Kind.NO_SESSION:
            raise DeviceError(f"{self.line.name} was reset, or another program has used it")
        if reply.kind != Kind.DONE:
            raise DeviceError(f"{self.line.name} refused a request")


def _split(request: Frame, size: int) -> list[Frame]:
    """The first `size` bytes of a read or write, and the rest if there is any."""
    if request.kind not in (Kind.READ, Kind.WRITE) or request.length <= size:
        return [request]
    payload, offset, left = request.payload, request.offset + size, request.length - size
    return [
        replace(request, length=size, payload=payload[:size]),
        replace(request, length=left, payload=payload[size:], offset=offset),
    ]
