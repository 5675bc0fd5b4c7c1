"""The description of ML-KEM."""

from collections.abc import Sequence

from litepqc.cores.engine.contract import Contract
from litepqc.cores.mlkem.activity import Activity
from litepqc.cores.mlkem.contract import contract_of
from litepqc.cores.mlkem.interface import MemoryMap, Operation, Status
from litepqc.cores.mlkem.params import PARAMETER_SETS, SEED_BYTES, TOY_SETS, ParameterSet
from litepqc.cores.mlkem.profiles import COUNTS, PROFILES, Profile
from litepqc.cores.scheme import BufferLayout, Kem, Operations

_SCRATCH_BYTES = 4096


class MlKem(Kem[ParameterSet, Profile, MemoryMap]):
    """A public key lies in memory as the standard's bytes. Only `STIR` and `HARVEST` use the
    length. A supplied seed is d and then z, and the random bytes of `ENCAP` are m.
    """

    name, title, number = "mlkem", "ML-KEM", 3
    sets, toys, profiles = PARAMETER_SETS, TOY_SETS, PROFILES
    memory_type = MemoryMap
    operation_type, status_type, activity_type = Operation, Status, Activity
    refusal = "BAD_KEY", "the key fails the check of FIPS 203"

    def counts(self, setting: str) -> Sequence[int]:
        return COUNTS[setting]

    def new_memory(
        self, params: ParameterSet, profile: Profile, operations: Operations
    ) -> MemoryMap:
        return MemoryMap(params, profile, operations=operations)

    def contract(self, memory: MemoryMap) -> Contract:
        return contract_of(memory)

    def buffers(self, memory: MemoryMap) -> BufferLayout:
        size = memory.params.public_key_bytes
        return BufferLayout(_SCRATCH_BYTES, size, size)

    def random_bytes(self, params: ParameterSet) -> int:
        return SEED_BYTES

    def sizes(self, memory: MemoryMap) -> list[int]:
        return [memory.params.rank]

    def constants(self, params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
        return {"CIPHERTEXT_BYTES": params.ciphertext_bytes, "VECTOR_BYTES": params.vector_bytes}


MLKEM = MlKem()
