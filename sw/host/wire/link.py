"""Reliable reads, writes and commands over a line that may damage, drop or add bytes.

The device answers requests in order, and each copy of a request has a new, higher tag. So a reply
proves that every unanswered request before it is lost. Silence proves nothing, and only brings a
ping, whose reply does.

A payload's CRC does not cover its header. So a run of lost bytes can join one frame's header to a
later frame's payload, and the result looks intact. Such a run always takes the next header with it.
A reply therefore counts only once the next one has come too, unless no other is due.
"""

import secrets
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from litepqc.soc.link import MAX_PAYLOAD, VERSION, FrameKind
from litepqc.sw.host.errors import DeviceError, RefusedError
from litepqc.sw.host.wire.frames import Frame
from litepqc.sw.host.wire.line import Line, StalledError
from litepqc.sw.host.wire.requests import Advance, OneAtATime, ignore

_MIN_PAYLOAD = 32
_PAYLOAD_STEP = 32
_WINDOW_BYTES = 32768  # 100 ms at 3 Mbaud.
_WINDOW_FRAMES = 64  # So many reads fit in the device's queue.
_MAX_LOSSES = 200  # In a row.
_MAX_LOSSES_AT_ONCE = 8  # One run of lost bytes counts as no more, however long it is.
_MAX_DOUBTS = 2  # After more in a row, requests go one at a time, which leaves no doubt.
_FIRST_PING_SECONDS = 0.1
_BUSY_PING_SECONDS = 1.0
_PING_BITS = 380  # On the line, with start and stop bits.
_MAX_PINGS = 128  # At once. Their replies fit in a serial port's buffer.
_MAX_FIRST_PINGS = 16  # The same, while it is not known what is on the port.
_ABANDON_SECONDS = 2.0
_WITH_RESULT = FrameKind.OPEN, FrameKind.RUN, FrameKind.LEAVE


class _BusyError(Exception):
    pass


class Link(OneAtATime):
    """A session with the device on `line`, which may be silent for `timeout` seconds at a time.

    After an exception, only `abandon`, `open` and `close` may be called.

    Attributes:
        resends: How many requests have had to be sent again.
        carried: Bytes in the frames of the answered requests and their replies, without pings.
    """

    is_exclusive = True

    def __init__(self, line: Line, timeout: float) -> None:
        self.line, self.timeout = line, timeout
        self.resends = self.carried = 0
        self._session = self._tag = self._runs = 0
        self._last_answered = 0  # The highest tag in a reply.
        self._payload = MAX_PAYLOAD
        self._answered = self._settled = self._silent = False

    @property
    def name(self) -> str:
        return self.line.name

    @property
    def transport(self) -> str:
        return "serial"

    def open(self, target: int = 0) -> dict[str, str]:
        """Ends any session that the device has, begins one with `target`, and describes that."""
        self._session = 1 + secrets.randbelow(2**32 - 1)
        self._tag = self._last_answered = self._runs = 0
        reply = self._ask(Frame(FrameKind.OPEN, target))
        if reply.target != VERSION:
            raise DeviceError(
                f"{self.line.name} speaks version {reply.target} of the link, and this litepqc "
                f"version {VERSION}; rebuild the device's bitstream with it"
            )
        lines = bytes(reply.payload).decode(errors="replace").splitlines()
        return {name: value for name, _, value in (line.partition("=") for line in lines)}

    def write(self, buffer: int, data: bytes, advance: Advance = ignore, offset: int = 0) -> None:
        whole = Frame(FrameKind.WRITE, buffer, len(data), offset=offset, payload=memoryview(data))
        done = 0
        for part, _ in self._exchange([whole]) if data else ():
            advance(done := done + part.length)

    def scatter(self, buffer: int, pieces: Mapping[int, bytes]) -> None:
        """Writes each piece at its offset, without waiting for the line between them."""
        writes = [
            Frame(FrameKind.WRITE, buffer, len(data), offset=offset, payload=data)
            for offset, data in pieces.items()
        ]
        deque(self._exchange(writes), 0)

    def read(self, buffer: int, length: int, advance: Advance = ignore) -> bytes:
        data, whole, done = bytearray(length), Frame(FrameKind.READ, buffer, length), 0
        for part, reply in self._exchange([whole]) if length else ():
            memoryview(data)[part.offset : part.offset + part.length] = reply.payload
            advance(done := done + part.length)
        return bytes(data)

    def run(self, command: int, argument: int = 0, waiting: Advance = ignore) -> bytes:
        """Runs `command` exactly once, for as long as it takes, and returns its result."""
        self._runs += 1
        request = Frame(FrameKind.RUN, command, argument, offset=self._runs)
        return bytes(self._ask(request, waiting).payload)

    def is_busy(self) -> bool:
        """Whether a command is running."""

        def stop(_: int) -> None:
            raise _BusyError

        try:
            self._ask(Frame(FrameKind.PING), stop)
        except _BusyError:
            self._settled = True
            return True
        return False

    def abandon(self) -> None:
        """Ends the session in any state, upon which the device wipes what the session gave it.

        It waits a little for the device to confirm that, unless the device has fallen silent.
        """
        deadline = time.monotonic() + _ABANDON_SECONDS

        def waiting(_: int) -> None:
            if time.monotonic() > deadline:
                raise TimeoutError

        with suppress(DeviceError, TimeoutError):
            if self._silent:
                self._send(Frame(FrameKind.CLOSE))
            else:
                self._ask(Frame(FrameKind.CLOSE), waiting, min(self.timeout, _ABANDON_SECONDS))

    def close(self) -> None:
        """Gives the line back to the console. It does not wait for a device in trouble."""
        try:
            with suppress(DeviceError):
                if self._settled:
                    self._ask(Frame(FrameKind.CLOSE))
                elif self._answered:
                    self._send(Frame(FrameKind.CLOSE))
        finally:
            self._answered = self._settled = False
            self.line.close()

    def _ask(
        self, request: Frame, waiting: Advance = ignore, patience: float | None = None
    ) -> Frame:
        [(_, reply)] = self._exchange([request], waiting, patience)
        return reply

    def _exchange(
        self, requests: list[Frame], waiting: Advance = ignore, patience: float | None = None
    ) -> Iterator[tuple[Frame, Frame]]:
        """Each part of the requests with its reply, once, in any order."""
        self._settled = False
        unsent: deque[Frame] = deque(requests)
        in_flight: deque[Frame] = deque()
        held: tuple[Frame, Frame] | None = None  # It counts if the next reply comes too.
        losses = doubts = 0
        while unsent or in_flight or held:
            window = min(_WINDOW_FRAMES, _WINDOW_BYTES // self._payload)
            while unsent and len(in_flight) < (window if doubts <= _MAX_DOUBTS else 1):
                part, *rest = _split(unsent.popleft(), self._payload)
                unsent.extendleft(rest)
                in_flight.append(self._send(part))

            due = self._last_answered + 1
            reply = self._next_reply(waiting, patience or self.timeout)
            done: list[tuple[Frame, Frame]] = []
            if held and reply.tag == due:
                done.append(held)
            elif held:
                unsent.appendleft(held[0])
                self.resends += 1
                doubts += 1
            held, lost = None, 0
            while in_flight and in_flight[0].tag < reply.tag:
                unsent.appendleft(in_flight.popleft())
                self._payload = max(self._payload // 8 * 4, _MIN_PAYLOAD)
                lost += 1
            self.resends += lost
            losses += min(lost, _MAX_LOSSES_AT_ONCE)

            if in_flight and in_flight[0].tag == reply.tag:
                self._check(in_flight[0], reply)
                self._payload = min(self._payload + _PAYLOAD_STEP, MAX_PAYLOAD)
                held = in_flight.popleft(), reply
            if held and self._last_answered == self._tag:
                done.append(held)
                held = None
            for request, answer in done:
                self.carried += len(request.encode()) + len(answer.encode())
                losses = doubts = 0
                yield request, answer
            if losses + doubts > _MAX_LOSSES:
                raise self._line_error(f"the line to {self.line.name} is too noisy to carry data")
        self._settled = True

    def _send(self, request: Frame) -> Frame:
        self._tag += 1
        request = replace(request, session=self._session, tag=self._tag)
        self.line.send(request)
        return request

    def _next_reply(self, waiting: Advance, patience: float) -> Frame:
        """Pings until a reply comes. A busy device may take any time."""
        interval, silence = _FIRST_PING_SECONDS, 0.0
        with suppress(StalledError):
            while silence < patience:
                frame = self.line.receive(min(interval, patience - silence))
                if frame is None:
                    silence += interval
                    pings, interval = self._pings_after(silence, interval)
                    for _ in range(pings):
                        self._send(Frame(FrameKind.PING))
                elif frame.is_reply and frame.session == self._session:
                    self._answered, self._silent = True, False
                    self._last_answered = max(self._last_answered, frame.tag)
                    if frame.kind != FrameKind.BUSY:
                        return frame
                    interval, silence = min(interval, _BUSY_PING_SECONDS), 0.0
                    waiting(0)
        self._silent = True
        raise self._line_error(self._explain_silence())

    def _pings_after(self, silence: float, interval: float) -> tuple[int, float]:
        """How many pings to send now, and the time until the next.

        At first the gaps grow, so that a pause frees a device that waits for the rest of a frame.
        Later the pings take up to half of the line, in case only traffic brings the loss to an end.
        """
        is_first = silence == interval
        if is_first or silence < self.timeout / 4:
            return 1, 1.5 * interval
        if self._answered:
            most, interval = _MAX_PINGS, _FIRST_PING_SECONDS
        else:
            most, interval = _MAX_FIRST_PINGS, 1.5 * interval
        room = int(interval * self.line.baudrate / _PING_BITS / 2)
        return max(1, min(room, most)), interval

    def _explain_silence(self) -> str:
        name, speed = self.line.name, f"{self.line.baudrate} baud"
        if self._answered:
            return f"{name} has stopped answering"
        if self.line.heard:
            return f"the device on {name} is not a litepqc, or does not use {speed}"
        return f"no answer from {name} at {speed}; is it on, with a litepqc bitstream loaded?"

    def _line_error(self, message: str) -> DeviceError:
        return DeviceError(message + self.line.rivals())

    def _check(self, request: Frame, reply: Frame) -> None:
        name = self.line.name
        if reply.kind == FrameKind.NO_SESSION:
            raise self._line_error(f"{name} was reset, or another program has used it")
        if reply.kind != FrameKind.DONE:
            raise RefusedError(f"{name} refused a request")
        expected = request.length if request.kind == FrameKind.READ else 0
        if request.kind not in _WITH_RESULT and reply.length != expected:
            raise DeviceError(f"{name} replied with {reply.length} bytes; expected {expected}")


def _split(request: Frame, size: int) -> list[Frame]:
    """The first `size` bytes of a read or write, and the rest if there is any."""
    if request.kind not in (FrameKind.READ, FrameKind.WRITE) or request.length <= size:
        return [request]
    payload, offset, left = request.payload, request.offset + size, request.length - size
    return [
        replace(request, length=size, payload=payload[:size]),
        replace(request, length=left, payload=payload[size:], offset=offset),
    ]
