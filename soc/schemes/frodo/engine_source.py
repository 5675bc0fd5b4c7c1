"""The engine as Verilog."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from amaranth.lib import wiring

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.frodo.contract import contract_of
from litepqc.cores.frodo.interface import KEM, MemoryMap, Operation, check_operations
from litepqc.cores.frodo.params import Lattice, ParameterSet
from litepqc.cores.frodo.profiles import Profile
from litepqc.soc.errors import BuildError
from litepqc.soc.schemes.elaboration import cached_engine, refusals
from litepqc.soc.toolchain.cache import Announce, silent

MODULE = "frodo_engine"

_FRAME_BYTES = 2048


def scratch_bytes(lattice: Lattice) -> int:
    """The size of the driver's buffers for input and output. Each has room for a secret key."""
    return ceil_div(lattice.secret_key_bytes, _FRAME_BYTES) * _FRAME_BYTES


def memory_map(
    params: ParameterSet,
    profile: Profile,
    sdram_width: int | None,
    operations: tuple[Operation, ...] = KEM,
) -> MemoryMap:
    """The engine's view of memory. Its port is as wide as the SDRAM, if there is one."""
    try:
        check_operations(operations)
    except ValueError as error:
        raise BuildError(str(error)) from None
    profile = replace(profile, port_width=sdram_width or profile.port_width)
    ordered = tuple(operation for operation in Operation if operation in operations)
    memory = MemoryMap(params.lattice, profile, operations=ordered)
    refusals(profile, lambda: contract_of(memory))
    return memory


def engine_verilog(memory: MemoryMap, progress: Announce = silent) -> Path:
    """A cached file that holds the module `MODULE`."""
    return cached_engine(_engine, memory, MODULE, progress)


def _engine(memory: MemoryMap) -> "wiring.Component[Any]":
    from litepqc.cores.frodo.engine import Engine

    return Engine(memory)
