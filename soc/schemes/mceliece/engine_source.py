"""The engine as Verilog."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from amaranth.lib import wiring
from amaranth.utils import ceil_log2

from litepqc.cores.mceliece.interface import KEM, MemoryMap, Operation, check_operations
from litepqc.cores.mceliece.params import CODES, Code
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.errors import BuildError
from litepqc.soc.schemes.elaboration import cached_engine
from litepqc.soc.toolchain.cache import Announce, silent

MODULE = "mceliece_engine"


def scratch_bytes(code: Code) -> int:
    """The size of the driver's buffers for input and output. Each has room for a secret key."""
    return max(2**14, 2 ** ceil_log2(code.secret_key_bytes))


def memory_map(
    code: Code,
    profile: Profile,
    sdram_width: int | None,
    operations: tuple[Operation, ...] = KEM,
) -> MemoryMap:
    """The engine's view of memory. Its port is as wide as the SDRAM, if there is one.

    A code that is not in the standard may need a narrower panel, a strip as wide as the port, or
    more than the usual buffers.
    """
    if code not in CODES.values():
        profile = profile.suited_to(code, sdram_width or 0)
    if sdram_width is not None:
        profile = replace(profile, port_width=sdram_width)
        if sdram_width < 16 or (Operation.KEYGEN in operations and not profile.port_fits_strip):
            raise BuildError(
                f"profile {profile.name} needs a memory of 16 to {profile.strip} bits, "
                f"not {sdram_width}"
            )
    try:
        check_operations(operations)
    except ValueError as error:
        raise BuildError(str(error)) from None
    ordered = tuple(operation for operation in Operation if operation in operations)
    memory = MemoryMap(code, profile, operations=ordered)
    needed = memory.public_key_bytes + 2 * scratch_bytes(code)
    return replace(memory, buffer_bytes=max(memory.buffer_bytes, 2 ** ceil_log2(needed)))


def engine_verilog(memory: MemoryMap, progress: Announce = silent) -> Path:
    """A cached file that holds the module `MODULE`."""
    return cached_engine(_engine, memory, MODULE, progress)


def _engine(memory: MemoryMap) -> "wiring.Component[Any]":
    from litepqc.cores.mceliece.engine import Engine

    return Engine(memory)
