"""The description of XMSS and XMSS^MT."""

from collections.abc import Sequence
from dataclasses import replace

from amaranth.utils import ceil_log2

from litepqc.cores.engine.contract import Contract
from litepqc.cores.errors import BuildError
from litepqc.cores.scheme import BufferLayout, Operations, Signer
from litepqc.cores.xmss import interface
from litepqc.cores.xmss.activity import Activity
from litepqc.cores.xmss.contract import contract_of
from litepqc.cores.xmss.interface import (
    TREES_OFFSET,
    MemoryMap,
    Operation,
    Status,
    key_and_tree_bytes,
)
from litepqc.cores.xmss.params import (
    CHAINS,
    PARAMETER_SETS,
    PUBLIC_KEY_BYTES,
    TOY_SETS,
    ParameterSet,
)
from litepqc.cores.xmss.profiles import PROFILES, Profile

SCRATCH_BYTES = 2**15
"""The input and the output each have room for any signature."""

_MOST_BUFFER_BYTES = 2**23  # A Colorlight's whole SDRAM. No board has room for the next trees.


def trees_fit(params: ParameterSet) -> bool:
    return key_and_tree_bytes(params) + 2 * SCRATCH_BYTES <= _MOST_BUFFER_BYTES


def check_trees_fit(params: ParameterSet) -> None:
    if not trees_fit(params):
        raise BuildError(
            f"the trees of {params.name} take {key_and_tree_bytes(params) >> 20} MiB, and an "
            f"engine's memory has at most {_MOST_BUFFER_BYTES >> 20}. So its signatures can be "
            "verified, by an engine with --operations verify, but not made"
        )


def _key_bytes(memory: MemoryMap) -> int:
    """Of the public key and what follows it. An engine that only verifies has no trees."""
    return key_and_tree_bytes(memory.params) if memory.signs else TREES_OFFSET


class Xmss(Signer[ParameterSet, Profile, MemoryMap]):
    """A message may come in parts, of which all but the last are multiples of 64 bytes. An index in
    memory has 8 bytes, the highest first, even where it begins a signature. `xmss_attempts` counts
    the trees that were built, and `xmss_cycles` wraps at 2^32.
    """

    name, title, number = "xmss", "XMSS", 2
    sets, toys, profiles = PARAMETER_SETS, TOY_SETS, PROFILES
    memory_type = MemoryMap
    operation_type, status_type, activity_type = Operation, Status, Activity
    refusal = "USED_UP", "the key is used up"
    check_bytes = interface.COUNT_BYTES

    def usual_operations(self, params: ParameterSet) -> Operations:
        return self.default_operations if trees_fit(params) else (Operation.VERIFY,)

    def counts(self, setting: str) -> Sequence[int]:
        return range(1, CHAINS + 1) if setting == "lanes" else (16, 32, 64, 128, 256)

    def new_memory(
        self, params: ParameterSet, profile: Profile, operations: Operations
    ) -> MemoryMap:
        memory = MemoryMap(params, profile, operations=operations)
        if memory.signs:
            check_trees_fit(params)
        return replace(memory, buffer_bytes=1 << ceil_log2(_key_bytes(memory) + 2 * SCRATCH_BYTES))

    def contract(self, memory: MemoryMap) -> Contract:
        return contract_of(memory)

    def buffers(self, memory: MemoryMap) -> BufferLayout:
        key = PUBLIC_KEY_BYTES
        return BufferLayout(SCRATCH_BYTES, key, key, state_bytes=_key_bytes(memory) - key)

    def secret_key_bytes(self, params: ParameterSet) -> int:
        return interface.secret_key_bytes(params)

    def indices(self, params: ParameterSet) -> int:
        return 2**params.height

    def signature_offset(self, params: ParameterSet) -> int:
        return interface.INDEX_BYTES - params.index_bytes

    def sizes(self, memory: MemoryMap) -> list[int]:
        return [memory.params.height, memory.params.layers]

    def constants(self, params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
        return {
            "IDENTIFIER": params.identifier,
            "HEIGHT": params.height,
            "LAYERS": params.layers,
            "SEED_BYTES": params.seed_bytes,
            "INDEX_BYTES": params.index_bytes,
            "TREES_OFFSET": TREES_OFFSET,
            "TREE_BYTES": params.tree_bytes if memory.signs else 0,
        }


XMSS = Xmss()
