"""The description of FrodoKEM."""

from collections.abc import Collection, Sequence

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import Contract
from litepqc.cores.frodo.activity import Activity
from litepqc.cores.frodo.contract import contract_of
from litepqc.cores.frodo.interface import MemoryMap, Operation, Status
from litepqc.cores.frodo.params import PARAMETER_SETS, SIDE, TOY_SETS, ParameterSet
from litepqc.cores.frodo.profiles import COUNTS, PROFILES, Profile
from litepqc.cores.scheme import BufferLayout, Flag, Kem, Operations

_FRAME_BYTES = 2048


class Frodo(Kem[ParameterSet, Profile, MemoryMap]):
    """A public key lies in memory as the standard's bytes. Only `STIR` and `HARVEST` use the
    length. In `frodo_strap`, `ephemeral` is bit 0. A masked engine's `DECAP` draws from the random
    generator, which must be seeded.
    """

    name, title, number = "frodo", "FrodoKEM", 1
    sets, toys, profiles = PARAMETER_SETS, TOY_SETS, PROFILES
    memory_type = MemoryMap
    operation_type, status_type, activity_type = Operation, Status, Activity
    flags = (Flag("ephemeral", "Use eFrodoKEM, which has no salt.", "An eFrodoKEM set."),)
    refusal = "BAD_KEY", "the secret key has an entry that no key generation gives"

    def forms_of(self, params: ParameterSet) -> list[ParameterSet]:
        return [ParameterSet(params.lattice, ephemeral) for ephemeral in (False, True)]

    def counts(self, setting: str) -> Sequence[int]:
        return COUNTS[setting]

    def check_profile(self, profile: Profile, given: Collection[str]) -> None:
        for params in PARAMETER_SETS.values():
            profile.tile(params.lattice)

    def new_memory(
        self, params: ParameterSet, profile: Profile, operations: Operations
    ) -> MemoryMap:
        return MemoryMap(params.lattice, profile, operations=operations)

    def contract(self, memory: MemoryMap) -> Contract:
        return contract_of(memory)

    def buffers(self, memory: MemoryMap) -> BufferLayout:
        """The input and the output each have room for a secret key."""
        lattice = memory.lattice
        scratch = ceil_div(lattice.secret_key_bytes, _FRAME_BYTES) * _FRAME_BYTES
        return BufferLayout(scratch, lattice.public_key_bytes, lattice.public_key_bytes)

    def random_bytes(self, params: ParameterSet) -> int:
        return params.random_bytes

    def is_masked(self, memory: MemoryMap) -> bool:
        return memory.profile.masked

    def sizes(self, memory: MemoryMap) -> list[int]:
        return [memory.lattice.n, int(memory.lattice.aes)]

    def constants(self, params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
        lattice = memory.lattice
        return {
            "PACKED_BYTES": lattice.packed_bytes(lattice.n + SIDE),
            "HASH_BYTES": lattice.hash_bytes,
        }


FRODO = Frodo()
