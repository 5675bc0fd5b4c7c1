"""The firmware's part of the link, played by the host on a SoC that has only a bridge.

It does to the registers what sw/firmware/service.c does, so a `Session` can stand on either.
"""

import struct
from contextlib import suppress

from litepqc.cores.mceliece.interface import Operation, Status
from litepqc.cores.mceliece.params import HASH_BYTES
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.session import KEY_IN_THE_WAY, RESULT, SUPPLIED, Buffer, Command
from litepqc.sw.host.wire.bridge import Bridge
from litepqc.sw.host.wire.link import Advance, ignore

_BUSY, _HAS_KEY, _LOCKED, _CODE_SHIFT = 1, 2, 4, 4
_OPERATION = 0xF
_HARVEST_BYTES = 512
_ALIGNMENT = 64
_NEW_KEY = (Operation.KEYGEN.value, Operation.LOAD_KEY.value)
_DRAWS = (Operation.KEYGEN.value, Operation.ENCAP.value)
_FIELDS = {
    **{"code": "name", "profile": "profile", "input_bytes": "scratch_bytes"},
    **{name: name for name in ("rows", "row_bytes", "row_stride")},
}
"""Those of the link's description, and the constants that have them."""


class BridgedLink:
    """A key that the engine has when a session opens counts as kept, since it may be anyone's."""

    def __init__(self, bridge: Bridge) -> None:
        self._bridge, self.name = bridge, bridge.name
        if "mceliece_name" not in bridge.constants:
            raise DeviceError(f"the SoC of {bridge.csr_csv} has no engine: call add_mceliece")
        base, size = bridge.region("buffers")
        scratch = self._constant("scratch_bytes")
        self._base, self._offsets = base, [0, size - 2 * scratch, size - scratch]
        self._held: dict[Buffer, int] = {Buffer.INPUT: 0, Buffer.OUTPUT: 0}
        self._session_key = self._generating = False

    def open(self, target: int = 0) -> dict[str, str]:
        bridge = self._bridge
        bridge.connect()
        self._check_memory()
        bridge.set("mceliece_enable", 1)
        self._wait(ignore)
        for buffer in Buffer:
            bridge.set(f"mceliece_{buffer.name.lower()}", self._offsets[buffer])
        self._end_session()
        constants = bridge.constants
        fields = {name: str(constants[f"mceliece_{source}"]) for name, source in _FIELDS.items()}
        if bridge.has("mceliece_clock_khz"):
            khz = bridge.get("mceliece_clock_khz")
        else:
            khz = int(constants["config_clock_frequency"]) // 1000
        return fields | {"board": "LiteX", "clock_khz": str(khz)}

    def write(self, buffer: int, data: bytes, advance: Advance = ignore) -> None:
        if buffer == Buffer.INPUT:
            self._held[Buffer.INPUT] = max(self._held[Buffer.INPUT], len(data))
        self._bridge.write(self._base + self._offsets[buffer], data, advance)

    def read(self, buffer: int, length: int, advance: Advance = ignore) -> bytes:
        return self._bridge.read(self._base + self._offsets[buffer], length, advance)

    def run(self, command: int, argument: int = 0, waiting: Advance = ignore) -> bytes:
        self._wipe(Buffer.OUTPUT)
        outcome = self._serve(command, argument, waiting)
        self._wipe(Buffer.INPUT)
        if outcome[0] != Status.OK.value:
            self._wipe(Buffer.OUTPUT)
        status = self._status()
        kept = bool(status & _HAS_KEY) and not self._session_key
        return RESULT.pack(*outcome, kept | bool(status & _LOCKED) << 1)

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

    def _serve(self, command: int, length: int, waiting: Advance) -> tuple[int, int, int]:
        operation = command & _OPERATION
        match operation:
            case Command.WIPE:
                self._drop_session_key()
                return Status.OK.value, 0, 0
            case Command.KEEP:
                was_ours, self._session_key = self._session_key, False
                return (Status.OK if was_ours else Status.NO_KEY).value, 0, 0
            case Command.SELF_TEST:
                raise DeviceError("the self-test is the firmware's, and a bridge has none")
            case _ if operation in _NEW_KEY:
                if self._status() & _HAS_KEY and not self._session_key:
                    return KEY_IN_THE_WAY, 0, 0
                self._session_key, self._generating = True, operation == Operation.KEYGEN.value
            case _:
                pass
        if operation in _DRAWS and not command & SUPPLIED:
            # It may fail, since the library has stirred in bytes of its own.
            self._execute(Operation.HARVEST.value, _HARVEST_BYTES, waiting)
        self._held[Buffer.OUTPUT] = self._output_bytes(operation)
        status, self._generating = self._execute(command, length, waiting), False
        return status, self._bridge.get("mceliece_attempts"), self._bridge.get("mceliece_cycles")

    def _execute(self, command: int, length: int = 0, waiting: Advance = ignore) -> int:
        self._bridge.set("mceliece_length", length)
        self._bridge.set("mceliece_ev_pending", 1, checked=False)
        self._bridge.set("mceliece_command", command, checked=False)
        status = self._wait(waiting)
        if not self._bridge.get("mceliece_ev_pending"):
            raise DeviceError(f"{self.name} has lost a command, or firmware uses the engine too")
        return status >> _CODE_SHIFT

    def _wait(self, waiting: Advance) -> int:
        while (status := self._status()) & _BUSY:
            waiting(0)
        return status

    def _status(self) -> int:
        return self._bridge.get("mceliece_status")

    def _end_session(self) -> None:
        self._drop_session_key()
        self._wait(ignore)
        for buffer in self._held:
            self._wipe(buffer)

    def _drop_session_key(self) -> None:
        """Any lock is put back, or the next key could be exported unawares."""
        if not self._session_key:
            return
        locked = self._status() & _LOCKED
        if self._generating:
            self._bridge.set("mceliece_abort", 1, checked=False)
        self._wait(ignore)
        self._execute(Operation.ZEROIZE.value)
        if locked:
            self._execute(Operation.LOCK.value)
        self._session_key = self._generating = False

    def _wipe(self, buffer: Buffer) -> None:
        length = self._held[buffer]
        self._bridge.write(self._base + self._offsets[buffer], bytes(length + -length % _ALIGNMENT))
        self._held[buffer] = 0

    def _output_bytes(self, operation: int) -> int:
        """The most that it may write."""
        syndrome = self._constant("syndrome_bytes")
        return {
            Operation.EXPORT_KEY.value: self._constant("secret_key_bytes"),
            Operation.ENCAP.value: syndrome + 2 * HASH_BYTES,
            Operation.DECAP.value: HASH_BYTES,
            Operation.ENCRYPT.value: syndrome,
            Operation.DECRYPT.value: (self._constant("code_length") + 7) // 8,
        }.get(operation, 0)

    def _check_memory(self) -> None:
        """Before the engine leaves reset, since that wipes its records only once."""
        place = self._base + self._offsets[Buffer.OUTPUT] - _ALIGNMENT
        for pattern in (struct.pack("<2I", 0x5AA5C33C, 0xA55A3CC3), bytes(8)):
            self._bridge.write(place, pattern)

    def _constant(self, name: str) -> int:
        return int(self._bridge.constants[f"mceliece_{name}"])
