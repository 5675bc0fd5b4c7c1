"""Most of the description of a KEM whose interface is that of `engine.kem_interface`."""

from collections.abc import Sequence
from typing import Any, TypeVar

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import Contract
from litepqc.cores.engine.kem_interface import KemMemory, Operation, Status
from litepqc.cores.scheme import BufferLayout, Kem, KemSet, Operations, Profile

_Set = TypeVar("_Set", bound=KemSet)


class BasicKem(Kem[_Set, Profile, KemMemory[_Set, Profile]]):
    """A subclass gives its names, sets, profiles, `memory_type` and `activity_type`."""

    operation_type, status_type = Operation, Status

    def counts(self, setting: str) -> Sequence[int]:
        return self.memory_type.counts[setting]

    def new_memory(
        self, params: _Set, profile: Profile, operations: Operations
    ) -> KemMemory[_Set, Profile]:
        return self.memory_type(params, profile, operations=operations)

    def contract(self, memory: KemMemory[_Set, Any]) -> Contract:
        return memory.contract

    def random_bytes(self, params: Any) -> int:  # noqa: ANN401 - its sets know that
        return params.random_bytes

    def buffers(self, memory: KemMemory[_Set, Any]) -> BufferLayout:
        size = memory.params.public_key_bytes
        return BufferLayout(memory.buffer_bytes // 4, size, 4 * ceil_div(size, 4))
