"""The engine's buffers and commands as the firmware offers them: see sw/firmware/service.c."""

import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Protocol

from litepqc.cores.mceliece.interface import Operation, Status
from litepqc.cores.mceliece.params import Code, ParameterSet
from litepqc.soc.fpga.boards import BOARDS, CLOCK_HZ
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.wire.link import VERSION, Advance

ProgressCallback = Callable[[str, int, int | None], None]
"""Told the name of a step, how much of it is done, and its total if that is known."""
Progress = ProgressCallback  # Its name in version 0.1.0.

_SEMI_SYSTEMATIC, _CONFIRM, SUPPLIED = 1 << 4, 1 << 5, 1 << 6
_CLOCK_STEP_HZ = 50_000
RESULT = struct.Struct("<IIII")
KEY_IN_THE_WAY = 16


class Command(IntEnum):
    """Those that the firmware adds to the engine's operations."""

    WIPE = 0
    KEEP = 14
    SELF_TEST = 15


_STEPS: dict[Operation | Command, str] = {
    Command.SELF_TEST: "Running the self-test",
    Operation.KEYGEN: "Generating the key pair",
    Operation.ENCAP: "Encapsulating",
    Operation.DECAP: "Decapsulating",
    Operation.ENCRYPT: "Encrypting",
    Operation.DECRYPT: "Decrypting",
    Operation.LOAD_KEY: "Loading the secret key",
}

_REFUSALS = {
    KEY_IN_THE_WAY: "that would overwrite the secret key that the device keeps; zeroize it first",
    17: "the device failed its self-test, and refuses all work until it is reset",
}


class Buffer(IntEnum):
    PUBLIC_KEY = 0
    INPUT = 1
    OUTPUT = 2


@dataclass(frozen=True)
class Info:
    """What a device was built for. `board` is "simulator" if it stands for no board.

    On a board, `clock_hz` is the engine's clock, whose cycles the results count.
    """

    code: str
    profile: str
    board: str
    link_version: int
    clock_hz: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class KeyState:
    """Whether the device has a key that outlasts the session, and whether `lock` is in force."""

    kept: bool
    locked: bool


@dataclass(frozen=True)
class Outcome:
    status: Status
    attempts: int
    cycles: int


class Carrier(Protocol):
    """A `Link`, or what does the same by another way."""

    @property
    def name(self) -> str: ...
    def open(self) -> dict[str, str]: ...
    def write(self, buffer: int, data: bytes, advance: Advance = ...) -> None: ...
    def read(self, buffer: int, length: int, advance: Advance = ...) -> bytes: ...
    def run(self, command: int, argument: int = ..., waiting: Advance = ...) -> bytes: ...
    def abandon(self) -> None: ...
    def close(self) -> None: ...


class Service:
    """One session on `link`. While it lasts, nobody else can have changed the device's buffers.

    Attributes:
        input_bytes: The most that a command can be given.
    """

    def __init__(self, link: Carrier, progress: ProgressCallback | None) -> None:
        self._link, self._progress = link, progress
        self._public_key: bytes | None = None  # The one in the device's buffer.
        self._state = KeyState(kept=False, locked=False)
        fields = link.open()
        if "fault" in fields:
            raise DeviceError(f"{link.name} cannot work: {fields['fault']}")
        try:
            names = fields["code"], fields["profile"], fields["board"]
            self.info = Info(*names, VERSION, _clock_hz(fields))
            self._rows, self._row_bytes, self._row_stride, self.input_bytes = (
                int(fields[name]) for name in ("rows", "row_bytes", "row_stride", "input_bytes")
            )
        except (KeyError, ValueError) as error:
            raise DeviceError(f"{link.name} does not offer Classic McEliece") from error
        if not 0 < self._row_bytes <= self._row_stride or self.input_bytes <= 0:
            raise DeviceError(f"{link.name} describes buffers of impossible sizes")

    def offers(self, code: Code) -> bool:
        return (code.mt, code.row_bytes) == (self._rows, self._row_bytes)

    def run(
        self,
        operation: Operation | Command,
        params: ParameterSet | None = None,
        data: bytes = b"",
        supplied: bool = False,
    ) -> Outcome:
        """Runs `operation` on `data`, which the device then wipes."""
        command = operation.value | SUPPLIED * supplied
        if params:
            command |= _SEMI_SYSTEMATIC * params.semi_systematic | _CONFIRM * params.confirm
        if operation in (Operation.KEYGEN, Command.SELF_TEST):
            self._public_key = None
        waiting = self._step(_STEPS.get(operation), None)
        self._link.write(Buffer.INPUT, data)
        result = self._link.run(command, len(data), waiting)
        try:
            status, attempts, cycles, state = RESULT.unpack(result)
            if status in _REFUSALS:
                raise DeviceError(_REFUSALS[status])
            self._state = KeyState(bool(state & 1), bool(state & 2))
            return Outcome(Status(status), attempts, cycles)
        except (struct.error, ValueError) as error:
            raise DeviceError(f"{self._link.name} gave a result of no known form") from error

    def key_state(self) -> KeyState:
        self.run(Command.WIPE)
        return self._state

    def take_output(self, length: int) -> bytes:
        """Reads what the last command wrote. The device then wipes it, and the session's key."""
        output = self._link.read(Buffer.OUTPUT, length)
        self.run(Command.WIPE)
        return output

    def write_public_key(self, key: bytes) -> None:
        if key == self._public_key:
            return
        self._public_key = None
        padded = _respace(key, self._row_bytes, self._row_stride)
        advance = self._step("Sending the public key", len(padded))
        self._link.write(Buffer.PUBLIC_KEY, padded, advance)
        self._public_key = key

    def read_public_key(self) -> bytes:
        length = self._rows * self._row_stride
        advance = self._step("Receiving the public key", length)
        padded = self._link.read(Buffer.PUBLIC_KEY, length, advance)
        self._public_key = _respace(padded, self._row_stride, self._row_bytes)
        return self._public_key

    def _step(self, name: str | None, total: int | None) -> Advance:
        def advance(done: int) -> None:
            if self._progress and name:
                self._progress(name, done, total)

        advance(0)
        return advance


def _clock_hz(fields: dict[str, str]) -> int | None:
    """The device has measured it, to a few kHz. One that does not tell has only a single clock."""
    if fields["board"] == "simulator":
        return None
    if "clock_khz" in fields:
        return round(int(fields["clock_khz"]) * 1000 / _CLOCK_STEP_HZ) * _CLOCK_STEP_HZ
    return CLOCK_HZ if fields["board"] in BOARDS else None


def _respace(rows: bytes, old: int, new: int) -> bytes:
    """Rows of `old` bytes, each cut or padded with zeros to `new` bytes."""
    starts = range(0, len(rows), old)
    return b"".join(rows[start : start + min(old, new)].ljust(new, b"\0") for start in starts)
