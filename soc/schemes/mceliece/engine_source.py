"""The engine as Verilog."""

import gc
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from amaranth.hdl import UnusedElaboratable
from amaranth.lib import wiring
from amaranth.utils import ceil_log2

from litepqc.cores.mceliece.interface import KEM, MemoryMap, Operation, check_operations
from litepqc.cores.mceliece.params import CODES, Code
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.errors import BuildError
from litepqc.soc.toolchain.cache import (
    Announce,
    cached,
    code_version,
    digest,
    package_folder,
    silent,
)

MODULE = "mceliece_engine"

_Made = TypeVar("_Made")


def scratch_bytes(code: Code) -> int:
    """The size of the driver's buffers for input and output. Each has room for a secret key."""
    return max(2**14, 2 ** ceil_log2(code.secret_key_bytes))


def labelled(profile: Profile, label: str) -> Profile:
    """`profile`, with a name that has a hash of its settings.

    So a device that reports the name has these very settings, and none passes for a named profile.
    """
    return replace(profile, name=f"{label}-{digest([replace(profile, name='')])[:6]}")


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


def elaborate(
    design: "Callable[[MemoryMap], wiring.Component[Any]]", memory: MemoryMap, top: str
) -> str:
    """The Verilog of a `design` that holds an engine."""
    from litepqc.soc.bridge import to_verilog

    return refusals(memory.profile, lambda: to_verilog(design(memory), top))


def refusals(profile: Profile, make: Callable[[], _Made]) -> _Made:
    """Calls `make`, and turns a core's refusal of `profile` into a `BuildError`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusedElaboratable)
        try:
            return make()
        except ValueError as error:
            cause = str(error)
        gc.collect()  # Later, each core that was already made would complain of not being used.
    raise BuildError(f"the cores refuse profile {profile.name}: {cause}")


def engine_verilog(memory: MemoryMap, progress: Announce = silent) -> Path:
    """A cached file that holds the module `MODULE`."""

    def build(folder: Path) -> None:
        from litepqc.cores.mceliece.engine import Engine

        progress("Generating the engine's Verilog")
        (folder / f"{MODULE}.v").write_text(elaborate(Engine, memory, MODULE))

    key = [
        memory,
        code_version("litepqc.cores"),
        package_folder("litepqc.soc") / "bridge.py",
        MODULE,
    ]
    return cached("engine", key, build) / f"{MODULE}.v"
