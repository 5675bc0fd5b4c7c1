"""The description of qTESLA."""

from collections.abc import Sequence

from amaranth.utils import ceil_log2

from litepqc.cores.engine.contract import Contract
from litepqc.cores.qtesla.activity import Activity
from litepqc.cores.qtesla.contract import contract_of
from litepqc.cores.qtesla.interface import COUNT_BYTES, MemoryMap, Operation, Status
from litepqc.cores.qtesla.params import PARAMETER_SETS, SEED_BYTES, TOY_SETS, ParameterSet
from litepqc.cores.qtesla.profiles import COUNTS, PROFILES, Profile
from litepqc.cores.scheme import BufferLayout, Operations, Research, Signer


def _scratch_bytes(params: ParameterSet) -> int:
    return max(4096, 1 << ceil_log2(params.secret_key_bytes))


class QTesla(Signer[ParameterSet, Profile, MemoryMap]):
    """A message may come in parts, of which all but the last are multiples of 64 bytes. No other
    command may come between them.
    """

    name, title, number = "qtesla", "qTESLA", 4
    sets, toys, profiles = PARAMETER_SETS, TOY_SETS, PROFILES
    memory_type = MemoryMap
    operation_type, status_type, activity_type = Operation, Status, Activity
    refusal = "BAD_KEY", "the secret key is damaged"
    research = Research("qTESLA is a research scheme, which NIST dropped in 2020; only study it")
    check_bytes = COUNT_BYTES

    def counts(self, setting: str) -> Sequence[int]:
        return COUNTS[setting]

    def new_memory(
        self, params: ParameterSet, profile: Profile, operations: Operations
    ) -> MemoryMap:
        """It has room for a second public key, beside that of a key that stays."""
        size = 2 * (params.public_key_bytes + _scratch_bytes(params))
        return MemoryMap(params, profile, 1 << ceil_log2(size), operations)

    def contract(self, memory: MemoryMap) -> Contract:
        return contract_of(memory)

    def buffers(self, memory: MemoryMap) -> BufferLayout:
        size = memory.params.public_key_bytes
        return BufferLayout(_scratch_bytes(memory.params), size, size)

    def secret_key_bytes(self, params: ParameterSet) -> int:
        return params.secret_key_bytes

    def random_bytes(self, params: ParameterSet) -> int:
        return SEED_BYTES

    def sizes(self, memory: MemoryMap) -> list[int]:
        return [memory.params.n, memory.params.k]

    def constants(self, params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
        return {"SEED_BYTES": SEED_BYTES}


QTESLA = QTesla()
