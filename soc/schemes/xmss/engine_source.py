"""The engine as Verilog."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from amaranth.lib import wiring
from amaranth.utils import ceil_log2

from litepqc.cores.xmss.contract import contract_of
from litepqc.cores.xmss.interface import (
    SIGNATURES,
    TREES_OFFSET,
    MemoryMap,
    Operation,
    key_and_tree_bytes,
)
from litepqc.cores.xmss.params import ParameterSet
from litepqc.cores.xmss.profiles import Profile
from litepqc.soc.errors import BuildError
from litepqc.soc.schemes.elaboration import cached_engine, refusals
from litepqc.soc.toolchain.cache import Announce, silent

MODULE = "xmss_engine"
SCRATCH_BYTES = 2**15
"""The size of the driver's buffers for input and output. Each has room for any signature."""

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


def memory_map(
    params: ParameterSet,
    profile: Profile,
    sdram_width: int | None,
    operations: tuple[Operation, ...] = SIGNATURES,
) -> MemoryMap:
    """The engine's view of memory. Its port is as wide as the SDRAM, if there is one."""
    if not operations or not set(operations) <= set(SIGNATURES):
        raise BuildError("the operations of XMSS must be some of keygen, sign and verify")
    profile = replace(profile, port_width=sdram_width or profile.port_width)
    memory = MemoryMap(params, profile, operations=tuple(o for o in Operation if o in operations))
    if memory.signs:
        check_trees_fit(params)
    key_bytes = key_and_tree_bytes(params) if memory.signs else TREES_OFFSET
    memory = replace(memory, buffer_bytes=1 << ceil_log2(key_bytes + 2 * SCRATCH_BYTES))
    refusals(profile, lambda: contract_of(memory))
    return memory


def engine_verilog(memory: MemoryMap, progress: Announce = silent) -> Path:
    """A cached file that holds the module `MODULE`."""
    return cached_engine(_engine, memory, MODULE, progress)


def _engine(memory: MemoryMap) -> "wiring.Component[Any]":
    from litepqc.cores.xmss.engine import Engine

    return Engine(memory)
