"""The firmware's part of the link, played by the host on a SoC that has only a bridge.

It does to the registers what sw/firmware/service.c does, so a `Session` can stand on either.
"""

import struct
from collections.abc import Mapping
from contextlib import suppress

from litepqc.cores.engine.contract import ALIGNMENT, GENERAL_STATUSES
from litepqc.cores.scheme import AnyScheme, AnySet
from litepqc.cores.schemes import SCHEMES
from litepqc.soc.link import Buffer, Command, Refusal
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.schemes import conventions_for
from litepqc.sw.host.schemes.conventions import SignerConventions
from litepqc.sw.host.session import FORM_FLAGS, RESULT, SUPPLIED
from litepqc.sw.host.wire.bridge import Bridge
from litepqc.sw.host.wire.link import Advance, ignore

_BUSY, _HAS_KEY, _LOCKED, _CODE_SHIFT = 1, 2, 4, 4
_OPERATION = 0xF
_OK, _NO_KEY = GENERAL_STATUSES["OK"], GENERAL_STATUSES["NO_KEY"]
_HARVEST_BYTES = 512
_MARK = b"borrowed"
_FORM = b"in form"


class BridgedLink:
    """It passes each request to the engine that the session was opened with."""

    is_exclusive = False

    def __init__(self, bridge: Bridge) -> None:
        self._bridge, self.name = bridge, bridge.name
        present = (scheme for name, scheme in SCHEMES.items() if f"{name}_name" in bridge.constants)
        self._engines = {scheme.number: _Engine(bridge, scheme) for scheme in present}
        if not self._engines:
            calls = " or ".join(f"add_{name}" for name in SCHEMES)
            raise DeviceError(f"the SoC of {bridge.csr_csv} has no engine: call {calls}")
        self._engine = next(iter(self._engines.values()))

    def open(self, target: int = 0) -> dict[str, str]:
        fields = {"board": "LiteX", "codes": ",".join(each.code for each in self._engines.values())}
        self._bridge.connect()
        if target not in self._engines:
            return fields
        if self._engines[target] is not self._engine:
            self._engine.end_session()
            self._engine = self._engines[target]
        return fields | self._engine.open()

    def write(self, buffer: int, data: bytes, advance: Advance = ignore) -> None:
        self._engine.write(buffer, data, advance)

    def scatter(self, buffer: int, pieces: Mapping[int, bytes]) -> None:
        for offset, data in pieces.items():
            self._engine.write(buffer, data, ignore, offset)

    def read(self, buffer: int, length: int, advance: Advance = ignore) -> bytes:
        return self._engine.read(buffer, length, advance)

    def run(self, command: int, argument: int = 0, waiting: Advance = ignore) -> bytes:
        return self._engine.run(command, argument, waiting)

    def abandon(self) -> None:
        """A reply may still be on its way, so this takes a new connection."""
        with suppress(DeviceError):
            self._bridge.connect()
            self._engine.end_session()

    def close(self) -> None:
        with suppress(DeviceError):
            if self._bridge.connected:
                self._engine.end_session()
        self._bridge.close()


class _Engine:
    """A key that the engine has when a session opens counts as kept, since it may be anyone's.

    But a signer's key is marked in memory until it is kept. If its session is killed, the next
    drops it, or the engine would go on to use the indices of its file or its seed.

    The engine does not know a key's form either, so that is noted at the end of the input buffer.
    """

    def __init__(self, bridge: Bridge, scheme: AnyScheme) -> None:
        self._bridge, self._prefix, self._operations = bridge, scheme.name, scheme.operation_type
        own, scratch = conventions_for(scheme), self._number("scratch_bytes")
        self.code = self._constant("name")
        # For a set that we cannot look up, any byte of the output may have been written.
        self._output_bytes = dict.fromkeys(self._operations.__members__, scratch)
        with suppress(InputError):  # LiteX writes every constant in lower case.
            params = own.outline(self.code)
            self.code, self._output_bytes = params.code_name, _most_written(scheme, params)
        is_signer = isinstance(own, SignerConventions)
        self._label, self._mark_offset = (own.label, own.mark_offset) if is_signer else (None, None)
        base, size = bridge.region(scheme.region)
        self._base, self._offsets = base, [0, size - 2 * scratch, size - scratch]
        self._input_bytes, self._form = scratch - ALIGNMENT, 0
        self._note = base + self._offsets[Buffer.OUTPUT] - len(_FORM) - 1
        self._held: dict[Buffer, int] = {Buffer.INPUT: 0, Buffer.OUTPUT: 0}
        self._masked = bool(bridge.constants.get(f"{scheme.name}_masked"))
        self._opened = self._session_key = self._generating = False

    def open(self) -> dict[str, str]:
        self._check_memory()
        self._set("enable", 1)
        self._opened = True
        self._wait(ignore)
        for buffer in Buffer:
            self._set(buffer.name.lower(), self._offsets[buffer])
        self._session_key |= self._is_marked()
        self.end_session()
        note = self._bridge.read(self._note, len(_FORM) + 1, ignore)
        self._form = note[-1] & FORM_FLAGS if note.startswith(_FORM) else 0
        if self._bridge.has(f"{self._prefix}_clock_khz"):
            khz = self._get("clock_khz")
        else:
            khz = int(self._bridge.constants["config_clock_frequency"]) // 1000
        return {
            "code": self.code,
            "profile": self._constant("profile"),
            **self._layout(),
            "input_bytes": str(self._input_bytes),
            "clock_khz": str(khz),
        }

    def write(self, buffer: int, data: bytes, advance: Advance, offset: int = 0) -> None:
        if buffer == Buffer.INPUT:
            self._held[Buffer.INPUT] = max(self._held[Buffer.INPUT], offset + len(data))
        elif buffer == Buffer.OUTPUT:  # Or the next command would wipe it.
            self._wipe(Buffer.OUTPUT)
        self._bridge.write(self._base + self._offsets[buffer] + offset, data, advance)

    def read(self, buffer: int, length: int, advance: Advance) -> bytes:
        return self._bridge.read(self._base + self._offsets[buffer], length, advance)

    def run(self, command: int, argument: int, waiting: Advance) -> bytes:
        self._wipe(Buffer.OUTPUT)
        outcome = self._serve(command, argument, waiting)
        self._wipe(Buffer.INPUT)
        if outcome[0] != _OK:
            self._wipe(Buffer.OUTPUT)
        status = self._status()
        kept = bool(status & _HAS_KEY) and not self._session_key
        return RESULT.pack(*outcome, kept | bool(status & _LOCKED) << 1 | kept * self._form)

    def end_session(self) -> None:
        if not self._opened:  # An engine in reset is busy for ever.
            return
        self._drop_session_key()
        self._wait(ignore)
        for buffer in self._held:
            self._wipe(buffer)

    def _serve(self, command: int, length: int, waiting: Advance) -> tuple[int, int, int]:
        match command & _OPERATION:
            case Command.WIPE:
                self._drop_session_key()
                return _OK, 0, 0
            case Command.KEEP:
                self._bridge.write(self._note, _FORM + bytes([self._form]))
                was_ours, self._session_key = self._session_key, False
                self._mark(False)
                return _OK if was_ours else _NO_KEY, 0, 0
            case Command.LABEL if label := self._label:
                place = self._base + label.start
                self._bridge.write(place, self.read(Buffer.INPUT, length, ignore))
                self.write(Buffer.OUTPUT, self._bridge.read(place, len(label), ignore), ignore)
                return _OK, 0, 0
            case Command.SELF_TEST:
                raise DeviceError("the self-test is the firmware's, and a bridge has none")
            case number:
                operation = self._operations(number).name
        if operation in ("KEYGEN", "LOAD_KEY"):
            if self._status() & _HAS_KEY and not self._session_key:
                return Refusal.KEY_IN_THE_WAY, 0, 0
            self._session_key, self._generating = True, operation == "KEYGEN"
            self._form = command & FORM_FLAGS
            self._mark(True)
        draws = operation in ("KEYGEN", "ENCAP") and not command & SUPPLIED
        if draws or (self._masked and operation == "DECAP"):
            # It may fail, since the library can stir in bytes of its own.
            self._execute(self._operations["HARVEST"].value, _HARVEST_BYTES, waiting)
        self._held[Buffer.OUTPUT] = self._output_bytes.get(operation, 0)
        status, self._generating = self._execute(command, length, waiting), False
        return status, self._get("attempts"), self._get("cycles")

    def _execute(self, command: int, length: int = 0, waiting: Advance = ignore) -> int:
        self._set("length", length)
        self._set("ev_pending", 1, checked=False)
        self._set("command", command, checked=False)
        status = self._wait(waiting)
        if not self._get("ev_pending"):
            problem = "has lost a command, or firmware uses the engine too"
            raise DeviceError(f"{self._bridge.name} {problem}")
        return status >> _CODE_SHIFT

    def _wait(self, waiting: Advance) -> int:
        while (status := self._status()) & _BUSY:
            waiting(0)
        return status

    def _status(self) -> int:
        return self._get("status")

    def _drop_session_key(self) -> None:
        """Any lock is put back, or the next key could be exported unawares."""
        if not self._session_key:
            return
        locked = self._status() & _LOCKED
        if self._generating:
            self._set("abort", 1, checked=False)
        self._wait(ignore)
        self._execute(self._operations["ZEROIZE"].value)
        if locked:
            self._execute(self._operations["LOCK"].value)
        self._mark(False)
        self._session_key = self._generating = False

    def _mark(self, is_borrowed: bool) -> None:
        if (offset := self._mark_offset) is not None:
            self._bridge.write(self._base + offset, _MARK if is_borrowed else bytes(len(_MARK)))

    def _is_marked(self) -> bool:
        if (offset := self._mark_offset) is None:
            return False
        return self._bridge.read(self._base + offset, len(_MARK), ignore) == _MARK

    def _layout(self) -> dict[str, str]:
        """Of the public key in memory. It is one row, unless the SoC's constants say otherwise."""
        if f"{self._prefix}_rows" in self._bridge.constants:
            return {name: self._constant(name) for name in ("rows", "row_bytes", "row_stride")}
        size = self._constant("public_key_bytes")
        return {"rows": "1", "row_bytes": size, "row_stride": size}

    def _wipe(self, buffer: Buffer) -> None:
        length = self._held[buffer]
        self._bridge.write(self._base + self._offsets[buffer], bytes(length + -length % ALIGNMENT))
        self._held[buffer] = 0

    def _check_memory(self) -> None:
        """Writes two patterns to the engine's memory, and the bridge reads each back.

        That must come before the engine leaves reset. It wipes its memory only then, and would
        leave old secrets in an SDRAM that does not work yet.
        """
        place = self._base + self._offsets[Buffer.OUTPUT] - ALIGNMENT
        for pattern in (struct.pack("<2I", 0x5AA5C33C, 0xA55A3CC3), bytes(8)):
            self._bridge.write(place, pattern)

    def _get(self, register: str) -> int:
        return self._bridge.get(f"{self._prefix}_{register}")

    def _set(self, register: str, value: int, *, checked: bool = True) -> None:
        self._bridge.set(f"{self._prefix}_{register}", value, checked=checked)

    def _constant(self, name: str) -> str:
        return str(self._bridge.constants[f"{self._prefix}_{name}"])

    def _number(self, name: str) -> int:
        return int(self._constant(name))


def _most_written(scheme: AnyScheme, params: AnySet) -> dict[str, int]:
    """By each operation, in any form of the set."""
    forms = [scheme.output_bytes(form) for form in scheme.forms_of(params)]
    return {operation: max(sizes[operation] for sizes in forms) for operation in forms[0]}
