"""Reliable requests over a network that may drop, repeat, reorder or damage datagrams.

Both ends drop what is not newer than the last, so each such fault is a loss. The device takes
requests and their data only in order. Silence proves nothing, and only brings a ping. Its answer
says how far the device had come, and so what must be sent again.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.network.messages import DATA_BYTES, Message
from litepqc.soc.link import KEPT_ANSWERS, FrameKind
from litepqc.sw.host.wire.datagrams import Channel
from litepqc.sw.host.wire.requests import Advance, Request

_HEAD = struct.Struct("<BBHI")
"""The kind, the target, the sequence, and a length or the first word of a result."""
_OFFSET = struct.Struct("<I")
_PROGRESS = struct.Struct("<II")
_KEPT = struct.Struct("<I16s")
_SEQUENCES = 2**16
_FEWEST_IN_FLIGHT, _MOST_IN_FLIGHT = 4, 256
_MOST_FUTILE_ROUNDS = 64
_FIRST_PING, _SLOWEST_PING = 1 / 400, 1 / 16
"""As shares of the timeout."""
_STALL_SHARE = 20
"""A block that has begun comes without a pause, unless it has overflowed the socket's buffer. So
the first ping for its rest is so many times sooner."""
_LONGEST_RUN = 64
"""Of pieces, between two reports of progress."""


class LostError(Exception):
    """The network has stopped carrying the requests."""


@dataclass(eq=False)
class Posted:
    """A request, and how far it has come."""

    request: Request
    sequence: int
    follows: bool
    sent_at: int | None = None
    """The number of the last ping before it was last sent. It is None if it is due."""
    kind: int | None = None
    """That of its answer."""
    result: BytesIO = field(default_factory=BytesIO)
    """That of a `RUN`, or the block of a `READ`."""
    is_done: bool = False
    given: int = 0
    """The bytes of a `WRITE` that have been sent."""
    confirmed: int = 0
    """The bytes that have surely arrived."""
    pieces: set[int] = field(default_factory=set[int])
    """The offsets of those of a `READ` that have come."""

    def hand_over(self) -> bytes:
        """The `result`, once. It lets go of that, so no copy is needed to change it."""
        with self.result:
            return self.result.getvalue()


class Exchange:
    """The requests of one session on `channel`, to a device that takes `data_bytes` at a time.

    After half of the `timeout` in silence it asks whether the device `is_busy`. A second no in a
    row means that the network is lost.

    Attributes:
        resends: How often something has had to be sent again.
    """

    def __init__(
        self, channel: Channel, data_bytes: int, timeout: float, is_busy: Callable[[], bool]
    ) -> None:
        self.channel, self.resends = channel, 0
        self._data_bytes, self._timeout, self._is_busy = data_bytes, timeout, is_busy
        self._open: dict[int, Posted] = {}
        self._next = self._awaited = self._pings = self._futile = 0
        self._in_flight = _MOST_IN_FLIGHT

    def answers(self, seconds: float) -> bool:
        """Whether a ping, or an earlier one, is answered within that time."""
        self._ping()
        return self.channel.receive(seconds) is not None

    def post(self, request: Request) -> Posted:
        posted = self._open[self._next] = Posted(request, self._next, self._awaited < self._next)
        self._next += 1
        self._send_due()
        return posted

    def wait(self, posted: Posted, advance: Advance) -> None:
        """Until it `is_done`, or a `LostError`."""
        self._awaited = max(self._awaited, posted.sequence + 1)
        interval = shortest = _FIRST_PING * self._timeout
        silence, was_idle, has_paused = 0.0, False, False
        while not posted.is_done:
            if posted.given and self._awaited == self._next and posted.sent_at == self._pings:
                self._ping()  # No later answer will tell that these data have arrived.
            patience = interval / _STALL_SHARE if posted.pieces and not has_paused else interval
            if posted.pieces and interval == shortest:
                message = self._take_run(posted, patience)
            else:
                message = self.channel.receive(patience)
            if message:
                self._take(message)
                interval, silence, was_idle = shortest, 0.0, False
            else:
                silence, has_paused = silence + patience, has_paused or bool(posted.pieces)
                interval = min(1.5 * interval, _SLOWEST_PING * self._timeout)
                self._ping()
            if silence > self._timeout / 2:
                is_idle = not self._is_busy()
                if is_idle and was_idle:
                    raise LostError("it has stopped answering")
                silence, was_idle = 0.0, is_idle
            advance(posted.confirmed)

    def settle(self, progress: bytes) -> None:
        """Takes the answers that the device has kept, as `LEAVE` gives them."""
        due, left = _PROGRESS.unpack_from(progress)
        due, kept = _unwrapped(due, self._next), [*_KEPT.iter_unpack(progress[_PROGRESS.size :])]
        for posted in [*self._open.values()]:
            if posted.sequence < due and posted.kind is None:
                kind, result = kept[posted.sequence % KEPT_ANSWERS]
                self._note_answer(posted, kind, result)
        self._note_reached(due - bool(left))

    def _send_due(self) -> None:
        oldest = next((k for k, each in self._open.items() if each.kind is None), self._next)
        for posted in self._open.values():
            if posted.sequence >= oldest + KEPT_ANSWERS:
                return
            if posted.sent_at is None:
                self._send_request(posted)
            if posted.request.kind == FrameKind.WRITE and not self._send_data(posted):
                return

    def _send_request(self, posted: Posted) -> None:
        kind, target, length, _, offset = posted.request
        posted.sent_at, start = self._pings, 0
        if kind == FrameKind.WRITE and posted.kind is not None:
            return
        while start in posted.pieces:
            start += DATA_BYTES
        flags = Message.FOLLOWS * posted.follows
        head = _HEAD.pack(kind | flags, target, posted.sequence % _SEQUENCES, length - start)
        self.channel.send(head + _OFFSET.pack(offset + start))

    def _send_data(self, posted: Posted) -> bool:
        """Returns whether all have been sent."""
        data, size = posted.request.data, self._data_bytes
        if len(data) > size and posted.kind is None:
            return False  # They would overflow the device's queue while it allows them.
        stop = min(len(data), posted.confirmed + self._in_flight * size)
        if posted.given < stop:
            words, sequence = ceil_div(len(data), 4), posted.sequence % _SEQUENCES
            for start in range(posted.given, stop, size):
                piece = data[start : start + size]
                head = _HEAD.pack(Message.DATA, 0, sequence, words - start // 4)
                filled = len(piece) == size < DATA_BYTES
                self.channel.send(head + piece + bytes(-len(piece) % 4), filled=filled)
            posted.given, posted.sent_at = stop, self._pings
            if stop < len(data):
                self._ping()
        return posted.given == len(data)

    def _ping(self) -> None:
        self._pings += 1
        head = _HEAD.pack(FrameKind.PING, 0, self._pings % _SEQUENCES, 0)
        self.channel.send(head + _OFFSET.pack(0))

    def _take_run(self, posted: Posted, seconds: float) -> bytes | None:
        """A short way for a block's pieces that come in order, but for its last.

        Returns the next message that it has not taken, if one comes in time.
        """
        receive, block, pieces = self.channel.receive, posted.result, posted.pieces
        kind, sequence = Message.DATA.value, posted.sequence % _SEQUENCES
        end = 4 * ceil_div(posted.request.length, 4)
        for start in range(block.tell(), end - DATA_BYTES, DATA_BYTES)[:_LONGEST_RUN]:
            message, head = receive(seconds), _HEAD.pack(kind, 0, sequence, (end - start) // 4)
            if not message or not message.startswith(head) or start in pieces:
                return message
            pieces.add(start)
            posted.confirmed += block.write(message[_HEAD.size :])
            self._futile = 0
        return receive(seconds)

    def _take(self, message: bytes) -> None:
        kind, _, sequence, length = _HEAD.unpack_from(message)
        if kind == Message.PONG:
            ping = _unwrapped(sequence, self._pings)
            due, left, sending = struct.unpack_from("<III", message, 4)
            self._rewind(ping, _unwrapped(due, self._next), left, bool(sending))
        elif not (posted := self._open.get(_unwrapped(sequence, self._next))):
            return
        elif kind != Message.DATA:
            self._note_answer(posted, kind, message[4:])
        else:
            is_first = posted.kind is None
            if is_first:
                self._note_answer(posted, FrameKind.DONE, b"")
            self._note_piece(posted, length, message[_HEAD.size :])
            if not is_first:
                return
        self._send_due()

    def _note_answer(self, posted: Posted, kind: int, result: bytes) -> None:
        posted.kind, self._futile = kind, 0
        if posted.request.kind == FrameKind.RUN:
            posted.result.write(result)
        is_whole = posted.confirmed == posted.request.length
        if kind != FrameKind.DONE or posted.request.kind == FrameKind.RUN or is_whole:
            self._finish(posted)
        self._note_reached(posted.sequence)

    def _note_reached(self, sequence: int) -> None:
        """The device has all the data of the requests before that one."""
        for posted in [*self._open.values()]:
            if posted.sequence < sequence and posted.request.kind == FrameKind.WRITE:
                posted.given = posted.confirmed = posted.request.length
                if posted.kind is not None:
                    self._finish(posted)

    def _note_piece(self, posted: Posted, words_left: int, piece: bytes) -> None:
        length, pieces = posted.request.length, posted.pieces
        start = 4 * (ceil_div(length, 4) - words_left)
        if not pieces:
            posted.result = BytesIO(bytes(length))
        if start not in pieces:
            pieces.add(start)
            posted.result.seek(start)
            posted.confirmed += posted.result.write(piece[: length - start])
            self._futile = 0
        if posted.confirmed == length:
            self._finish(posted)
        elif len(piece) == 4 * words_left:
            self._ping()

    def _finish(self, posted: Posted) -> None:
        posted.is_done = True
        self._open.pop(posted.sequence, None)

    def _rewind(self, ping: int, due: int, left: int, sending: bool) -> None:
        """When that `ping` came, the device waited for `left` words and then for request `due`."""
        self._note_reached(due - bool(left))
        is_stuck = has_lost = False
        for posted in self._open.values():
            if posted.sent_at is None or (posted.sent_at >= ping and not is_stuck):
                continue
            if posted.request.kind == FrameKind.READ and posted.sequence < due and sending:
                continue
            posted.sent_at = None
            if posted.sequence >= due:
                posted.given, is_stuck, has_lost = 0, True, True
            elif left and posted.sequence == due - 1:
                has_lost, is_stuck = self._resume(posted, left) or has_lost, True
            else:
                has_lost = True
        self.resends += has_lost
        self._futile += has_lost
        if self._futile > _MOST_FUTILE_ROUNDS:
            raise LostError("it answers, but loses nearly all long datagrams")

    def _resume(self, posted: Posted, left: int) -> bool:
        """Has a `WRITE` go on where the device is. Returns whether data were lost."""
        arrived = 4 * (ceil_div(posted.request.length, 4) - left)
        if arrived > posted.confirmed:
            self._futile = 0
        has_lost = arrived < posted.given
        wanted = self._in_flight // 2 if has_lost else self._in_flight * 2
        self._in_flight = max(_FEWEST_IN_FLIGHT, min(wanted, _MOST_IN_FLIGHT))
        posted.given = posted.confirmed = arrived
        return has_lost


def _unwrapped(sequence: int, latest: int) -> int:
    """The whole number that a datagram's 16 bits stand for."""
    return latest - (latest - sequence) % _SEQUENCES
