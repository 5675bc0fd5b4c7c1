"""The firmware's part of the link, played by the host on a SoC that has only a bridge.

It does to the registers what sw/firmware/service.c does, so a `Session` can stand on either.
"""

import struct
from collections.abc import Mapping
from contextlib import suppress

from litepqc.cores.engine.contract import ALIGNMENT, GENERAL_STATUSES
from litepqc.cores.masking.shares import joined_shares
from litepqc.cores.scheme import AnyScheme
from litepqc.cores.schemes import SCHEMES
from litepqc.soc.link import Buffer, Command, Refusal
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.schemes import conventions_for
from litepqc.sw.host.schemes.client import HARVEST_BYTES
from litepqc.sw.host.schemes.signer_client import RESUMED
from litepqc.sw.host.session import FORM_FLAGS, LABEL_BYTES, RESULT, SUPPLIED, State
from litepqc.sw.host.wire.bridge import Bridge
from litepqc.sw.host.wire.requests import Advance, OneAtATime, ignore, operation_of

_BUSY, _HAS_KEY, _LOCKED, _CODE_SHIFT = 1, 2, 4, 4
_OK, _NO_KEY = GENERAL_STATUSES["OK"], GENERAL_STATUSES["NO_KEY"]
_NOTE = b"litepqc"
"""One byte follows it, with the flags of the key's form, `State.HAS_COPY` and `_BORROWED`."""
_BORROWED = 0x80


class BridgedLink(OneAtATime):
    """It passes each request to the engine that the session was opened with.

    The firmware remembers what an engine does not know of its key. Here that goes into a note at
    the end of the input buffer, where the next host finds it.

    A key that the engine has when a session opens counts as kept, since it may be anyone's. But a
    key with an index is noted as borrowed until it is kept. If its session is killed, the next
    drops it, or the engine would go on to use the indices of its file or its seed.
    """

    is_exclusive, transport = False, "bridge"

    def __init__(self, bridge: Bridge) -> None:
        self._bridge, self.name = bridge, bridge.name
        self._schemes = [each for name, each in SCHEMES.items() if bridge.has(f"{name}_name")]
        if not self._schemes:
            calls = " or ".join(f"add_{name}" for name in SCHEMES)
            raise DeviceError(f"the SoC of {bridge.csr_csv} has no engine: call {calls}")
        self._held: dict[Buffer, int] = {Buffer.INPUT: 0, Buffer.OUTPUT: 0}
        self._opened = self._session_key = self._generating = False
        self._note = 0
        self._choose(self._schemes[0])

    def open(self, target: int = 0) -> dict[str, str]:
        codes = {each.number: self._describe(each)[0] for each in self._schemes}
        fields = {"board": "LiteX", "codes": ",".join(codes.values())}
        self._bridge.connect()
        if target not in codes:
            return fields
        if target != self._scheme.number:
            self._end_session()
            self._choose(next(each for each in self._schemes if each.number == target))
        self._start_engine()
        if self._bridge.has(f"{self._scheme.name}_clock_khz"):
            khz = self._get("clock_khz")
        else:
            khz = int(self._bridge.constant("config_clock_frequency")) // 1000
        for name in ("profile", "rows", "row_bytes", "row_stride"):
            fields[name] = self._constant(name)
        if self._leaves_shares:
            fields["shares"] = "2"
        room = int(self._constant("scratch_bytes")) - ALIGNMENT  # The rest is for the note.
        return fields | {"code": codes[target], "input_bytes": str(room), "clock_khz": str(khz)}

    def write(self, buffer: int, data: bytes, advance: Advance = ignore, offset: int = 0) -> None:
        if buffer == Buffer.INPUT:
            self._held[Buffer.INPUT] = max(self._held[Buffer.INPUT], offset + len(data))
        elif buffer == Buffer.OUTPUT:  # Or the next command would wipe it.
            self._wipe(Buffer.OUTPUT)
        self._bridge.write(self._places[buffer] + offset, data, advance)

    def scatter(self, buffer: int, pieces: Mapping[int, bytes]) -> None:
        for offset, data in pieces.items():
            self.write(buffer, data, ignore, offset)

    def read(self, buffer: int, length: int, advance: Advance = ignore) -> bytes:
        return self._bridge.read(self._places[buffer], length, advance)

    def run(self, command: int, argument: int = 0, waiting: Advance = ignore) -> bytes:
        self._wipe(Buffer.OUTPUT)
        outcome = self._serve(command, argument, waiting)
        self._wipe(Buffer.INPUT)
        if outcome[0] != _OK:
            self._wipe(Buffer.OUTPUT)
        status = self._get("status")
        state = State.LOCKED if status & _LOCKED else 0
        if status & _HAS_KEY and not self._session_key:
            state |= State.KEPT | self._note
        return RESULT.pack(*outcome, state)

    def abandon(self) -> None:
        """A reply may still be on its way, so this takes a new connection."""
        with suppress(DeviceError):
            self._bridge.connect()
            self._end_session()

    def close(self) -> None:
        with suppress(DeviceError):
            if self._bridge.connected:
                self._end_session()
        self._bridge.close()

    def _describe(self, scheme: AnyScheme) -> tuple[str, dict[str, int]]:
        """The name of its engine's code, and the most that each operation writes in any form."""
        code = self._bridge.constant(f"{scheme.name}_name")  # LiteX writes it in lower case.
        try:
            params = conventions_for(scheme).outline(code)
        except InputError:
            scratch = int(self._bridge.constant(f"{scheme.name}_scratch_bytes"))
            return code, dict.fromkeys(scheme.operation_type.__members__, scratch)
        forms = [scheme.output_bytes(form) for form in scheme.forms_of(params)]
        return params.code_name, {name: max(sizes[name] for sizes in forms) for name in forms[0]}

    def _choose(self, scheme: AnyScheme) -> None:
        self._opened, self._scheme, self._operations = False, scheme, scheme.operation_type
        self._output_bytes = self._describe(scheme)[1]
        base, size = self._bridge.region(scheme.region)
        scratch = int(self._constant("scratch_bytes"))
        self._places: dict[int, int] = {
            Buffer.PUBLIC_KEY: base,
            Buffer.INPUT: base + size - 2 * scratch,
            Buffer.OUTPUT: base + size - scratch,
        }
        self._note_place = self._places[Buffer.OUTPUT] - len(_NOTE) - 1

    @property
    def _has_index(self) -> bool:
        return "NEXT_INDEX" in self._operations.__members__

    @property
    def _leaves_shares(self) -> bool:
        name = "secret_shares"
        return self._bridge.has(f"{self._scheme.name}_{name}") and int(self._constant(name)) > 1

    def _start_engine(self) -> None:
        self._check_memory()
        self._set("enable", 1)
        self._opened = True
        self._wait(ignore)
        for buffer, place in self._places.items():
            self._set(Buffer(buffer).name.lower(), place - self._places[Buffer.PUBLIC_KEY])
        note = self._bridge.read(self._note_place, len(_NOTE) + 1)
        self._note = note[-1] if note.startswith(_NOTE) else 0
        self._session_key |= bool(self._note & _BORROWED)
        self._end_session()

    def _check_memory(self) -> None:
        """Writes two patterns to the engine's memory, and the bridge reads each back.

        That must come before the engine leaves reset. It wipes its memory only then, and would
        leave old secrets in an SDRAM that does not work yet.
        """
        for pattern in (struct.pack("<2I", 0x5AA5C33C, 0xA55A3CC3), bytes(8)):
            self._bridge.write(self._places[Buffer.OUTPUT] - ALIGNMENT, pattern)

    def _end_session(self) -> None:
        if not self._opened:  # An engine in reset is busy for ever.
            return
        self._drop_session_key()
        self._wait(ignore)
        for buffer in self._held:
            self._wipe(buffer)

    def _serve(self, command: int, length: int, waiting: Advance) -> tuple[int, int, int]:
        match operation_of(command):
            case Command.WIPE:
                self._drop_session_key()
            case Command.KEEP if self._session_key:
                self._save_note(self._note & ~_BORROWED)
                self._session_key = False
            case Command.KEEP:
                return _NO_KEY, 0, 0
            case Command.LABEL if self._has_index:
                place = self._places[Buffer.PUBLIC_KEY] + int(self._constant("public_key_bytes"))
                self._bridge.write(place, self.read(Buffer.INPUT, length))
                self.write(Buffer.OUTPUT, self._bridge.read(place, LABEL_BYTES))
            case Command.SELF_TEST:
                raise DeviceError("the self-test is the firmware's, and a bridge has none")
            case number:
                return self._operate(self._operations(number).name, command, length, waiting)
        return _OK, 0, 0

    def _operate(
        self, operation: str, command: int, length: int, waiting: Advance
    ) -> tuple[int, int, int]:
        draws = operation in ("KEYGEN", "ENCAP") and not command & SUPPLIED
        if operation == "SIGN" and self._bridge.has(f"{self._scheme.name}_random_bytes"):
            draws = not command & (SUPPLIED | RESUMED)
        if operation in ("KEYGEN", "LOAD_KEY"):
            if self._get("status") & _HAS_KEY and not self._session_key:
                return Refusal.KEY_IN_THE_WAY, 0, 0
            self._session_key, self._generating = True, operation == "KEYGEN"
            self._note = command & FORM_FLAGS | (0 if draws else State.HAS_COPY)
            if self._has_index:
                self._save_note(self._note | _BORROWED)
        if draws or (operation == "DECAP" and int(self._constant("masked"))):
            # It may fail, since the library can stir in bytes of its own.
            self._execute(self._operations["HARVEST"].value, HARVEST_BYTES, waiting)
        self._held[Buffer.OUTPUT] = self._output_bytes.get(operation, 0)
        status, self._generating = self._execute(command, length, waiting), False
        if operation == "DECAP" and status == _OK and self._leaves_shares:
            size = self._output_bytes[operation]
            secret = joined_shares(self.read(Buffer.OUTPUT, 2 * size), size)
            self._bridge.write(self._places[Buffer.OUTPUT], secret + bytes(size))
        if operation == "ZEROIZE":
            self._save_note(0)
        return status, self._get("attempts"), self._get("cycles")

    def _execute(self, command: int, length: int = 0, waiting: Advance = ignore) -> int:
        self._set("length", length)
        self._set("ev_pending", 1, checked=False)
        self._set("command", command, checked=False)
        status = self._wait(waiting)
        if not self._get("ev_pending"):
            raise DeviceError(f"{self.name} has lost a command, or firmware uses the engine too")
        return status >> _CODE_SHIFT

    def _wait(self, waiting: Advance) -> int:
        while (status := self._get("status")) & _BUSY:
            waiting(0)
        return status

    def _drop_session_key(self) -> None:
        """Any lock is put back, or the next key could be exported unawares."""
        if not self._session_key:
            return
        locked = self._get("status") & _LOCKED
        if self._generating:
            self._set("abort", 1, checked=False)
        self._wait(ignore)
        self._execute(self._operations["ZEROIZE"].value)
        if locked:
            self._execute(self._operations["LOCK"].value)
        self._save_note(0)
        self._session_key = self._generating = False

    def _save_note(self, note: int) -> None:
        self._bridge.write(self._note_place, _NOTE + bytes([note]) if note else bytes(8))
        self._note = note

    def _wipe(self, buffer: Buffer) -> None:
        length = self._held[buffer]
        self._bridge.write(self._places[buffer], bytes(length + -length % ALIGNMENT))
        self._held[buffer] = 0

    def _get(self, register: str) -> int:
        return self._bridge.get(f"{self._scheme.name}_{register}")

    def _set(self, register: str, value: int, *, checked: bool = True) -> None:
        self._bridge.set(f"{self._scheme.name}_{register}", value, checked=checked)

    def _constant(self, name: str) -> str:
        return self._bridge.constant(f"{self._scheme.name}_{name}")
