"""An engine's buffers and commands as the firmware offers them: see sw/firmware/service.c."""

import re
import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from io import BytesIO
from typing import Protocol, TypeVar

from litepqc.cores.scheme import FORM_OFFSET, SUPPLIED_OFFSET
from litepqc.soc.link import VERSION, Buffer, Command, FrameKind, Refusal
from litepqc.sw.host.errors import DeviceError, RefusedError
from litepqc.sw.host.wire.requests import Advance, Answer, Request

ProgressCallback = Callable[[str, int, int | None], None]
"""Told the name of a step, how much of it is done, and its total if that is known."""

_Result = TypeVar("_Result")
Later = Callable[[], _Result]
"""Waits for what has been ordered, under the rules for an `Answer`."""

SUPPLIED = 1 << SUPPLIED_OFFSET
FORM_FLAGS = SUPPLIED - (1 << FORM_OFFSET)
_CLOCK_STEP_HZ = 50_000
_ROWS_AT_ONCE = 64
RESULT = struct.Struct("<IIII")
LABEL_BYTES = 32

KEY_IN_THE_WAY = (
    "that would overwrite the secret key that the device keeps; zeroize it first, "
    "as by `litepqc zeroize --params {code}` with this --device"
)
"""Without its set, that command would also wipe the keys of other engines."""
_REFUSALS = {
    Refusal.KEY_IN_THE_WAY: KEY_IN_THE_WAY,
    Refusal.SELF_TEST_FAILED: (
        "the device failed its self-test, and refuses all work until it is reset"
    ),
}


class State(IntEnum):
    """The bits of a result's last word, which also has the `FORM_FLAGS` of a kept key."""

    KEPT, LOCKED, HAS_COPY = 1, 2, 4


@dataclass(frozen=True)
class Info:
    """What a device was built for. `board` is "simulator" if it stands for no board.

    On a board, `clock_hz` is the engine's clock, whose cycles the results count. `codes` has the
    `code` of each engine in the device, which may have one for each scheme. An engine that
    `is_masked` keeps the secrets of a decapsulation in two shares, from its key to its result.
    """

    code: str
    profile: str
    board: str
    link_version: int
    clock_hz: int | None = field(default=None, compare=False)
    codes: tuple[str, ...] = field(default=(), compare=False)
    is_masked: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class KeyState:
    """Whether the device has a key that outlasts the session, and whether `lock` is in force.

    That key `has_copy` if it was exported, imported or made from a given seed.
    """

    kept: bool
    locked: bool
    has_copy: bool = field(default=False, compare=False)


class NoEngineError(DeviceError):
    """The device has no engine for the scheme that was asked for, but only those for `codes`."""

    def __init__(self, message: str, codes: tuple[str, ...]) -> None:
        super().__init__(message)
        self.codes = codes


class Carrier(Protocol):
    """A `Link`, or what does the same by another way."""

    is_exclusive: bool
    """Whether a session ends as soon as anyone else uses the device."""

    @property
    def name(self) -> str: ...
    @property
    def transport(self) -> str: ...
    def open(self, target: int = ...) -> dict[str, str]: ...
    def post(self, request: Request) -> Answer: ...
    def scatter(self, buffer: int, pieces: Mapping[int, bytes]) -> None: ...
    def abandon(self) -> None: ...
    def close(self) -> None: ...


class Session:
    """One session on `link`, with the engine of the scheme whose number is `target`.

    Attributes:
        input_bytes: The most that a command can be given.
        has_place_aside: Whether a key can be made while the one before it travels.
    """

    def __init__(self, link: Carrier, progress: ProgressCallback | None, target: int) -> None:
        self._link, self._progress = link, progress
        self._public_key: bytes | None = None  # The one in the device's buffer.
        self._state, self._kept_flags = KeyState(kept=False, locked=False), 0
        fields = link.open(target)
        if "fault" in fields:
            raise DeviceError(f"{link.name} cannot work: {fields['fault']}")
        codes = _codes(fields)
        if codes and "code" not in fields:
            raise NoEngineError(f"{link.name} was built for {' and '.join(codes)}", codes)
        try:
            names = fields["code"], fields["profile"], fields["board"]
            self.info = Info(*names, VERSION, _clock_hz(fields), codes, fields.get("shares") == "2")
            self._rows, self._row_bytes, self._row_stride, self.input_bytes = (
                int(fields[name]) for name in ("rows", "row_bytes", "row_stride", "input_bytes")
            )
            self.has_place_aside = fields.get("places") == "2" and link.transport == "ethernet"
        except (KeyError, ValueError) as error:
            raise DeviceError(f"{link.name} does not offer any scheme that litepqc has") from error
        if not 0 < self._row_bytes <= self._row_stride or self.input_bytes <= 0:
            raise DeviceError(f"{link.name} describes buffers of impossible sizes")

    @property
    def public_key_bytes(self) -> int:
        return self._rows * self._row_bytes

    def order_command(
        self, command: int, data: bytes = b"", step: str | None = None
    ) -> Later[tuple[int, int, int]]:
        """The status, attempts and cycles of `command` on `data`, which the device then wipes."""
        written = self.order_write(Buffer.INPUT, data)
        ran = self._link.post(Request(FrameKind.RUN, command, len(data)))

        def outcome() -> tuple[int, int, int]:
            waiting = self._step(step, None)
            written()
            if len(result := ran(waiting)) != RESULT.size:
                raise self._unknown_result()
            status, attempts, cycles, state = RESULT.unpack(result)
            if status in _REFUSALS:
                raise DeviceError(_REFUSALS[status].format(code=self.info.code))
            self._state = KeyState(*(bool(state & bit) for bit in State))
            self._kept_flags = state & FORM_FLAGS
            return status, attempts, cycles

        return outcome

    def order_write(self, buffer: int, data: bytes, step: str | None = None) -> Later[object]:
        written = self._link.post(Request(FrameKind.WRITE, buffer, len(data), data))
        return lambda: written(self._step(step, len(data)))

    def order_read(self, buffer: int, length: int, step: str | None = None) -> Later[bytes]:
        """No command may be ordered until a block of the output has come, or it might be lost."""
        read = self._link.post(Request(FrameKind.READ, buffer, length))
        return lambda: read(self._step(step, length))

    def read(self, buffer: int, length: int, step: str | None = None) -> bytes:
        return self.order_read(buffer, length, step)()

    def wipe(self) -> None:
        """Has the device wipe its output, and the session's key."""
        self.order_command(Command.WIPE)()

    def key_state(self) -> KeyState:
        self.wipe()
        return self._state

    def take_output(self, length: int) -> bytes:
        """Reads what the last command wrote, and has it wiped."""
        output = self.read(Buffer.OUTPUT, length)
        self.wipe()
        return output

    def order_public_key(self, key: bytes) -> Later[None]:
        """Puts it on the device, unless it is there."""
        if key == self._public_key and self._link.is_exclusive:
            return lambda: None
        self._public_key = None
        padded = _padded(key, self._row_stride, self._row_bytes)
        written = self.order_write(Buffer.PUBLIC_KEY, padded, "Sending the public key")

        def finish() -> None:
            try:
                written()
            except RefusedError:
                raise DeviceError(
                    "two such public keys do not fit the device, and nobody has a copy of its own; "
                    "type `export pk` in its console first"
                ) from None
            self._public_key = key

        return finish

    def write_public_key(self, key: bytes) -> None:
        self.order_public_key(key)()

    def order_made_key(self, buffer: int = Buffer.PUBLIC_KEY) -> Later[bytes]:
        """The public key that the device has made."""
        read = self.order_read(buffer, self._rows * self._row_stride, "Receiving the public key")
        return lambda: _packed(BytesIO(read()), self._row_stride, self._row_bytes)

    def read_public_key(self) -> bytes:
        self._public_key = self.order_made_key()()
        return self._public_key

    def _step(self, name: str | None, total: int | None) -> Advance:
        def advance(done: int) -> None:
            if self._progress and name:
                self._progress(name, done, total)

        advance(0)
        return advance

    def _unknown_result(self) -> DeviceError:
        return DeviceError(f"{self._link.name} gave a result of no known form")


def _codes(fields: dict[str, str]) -> tuple[str, ...]:
    """Commas part the names, but a name may go on after one with a further `key=value`."""
    listed = fields.get("codes") or fields.get("code")
    return tuple(re.split(r",(?!\w+=)", listed)) if listed else ()


def _clock_hz(fields: dict[str, str]) -> int | None:
    """The device has measured it, to a few kHz."""
    if fields["board"] == "simulator" or "clock_khz" not in fields:
        return None
    return round(int(fields["clock_khz"]) * 1000 / _CLOCK_STEP_HZ) * _CLOCK_STEP_HZ


def _padded(rows: bytes, stride: int, size: int) -> bytes:
    """Rows of `size` bytes, each with zeros up to the `stride`."""
    starts = range(0, len(rows), size)
    return b"".join([rows[start : start + size].ljust(stride, b"\0") for start in starts])


def _packed(rows: BytesIO, stride: int, size: int) -> bytes:
    """The reverse. It works in place, since fresh memory costs more than moving the rows does."""
    row, end = f"{size}s{stride - size}x", 0
    while part := rows.read(_ROWS_AT_ONCE * stride):
        rest = rows.tell()
        rows.seek(end)
        end += rows.write(b"".join(struct.unpack(row * (len(part) // stride), part)))
        rows.seek(rest)
    rows.truncate(end)
    return rows.getvalue()
