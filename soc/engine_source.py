"""The engine as Verilog."""

import gc
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from amaranth.hdl import UnusedElaboratable
from amaranth.lib import wiring

from litepqc.cores.kem.interface import MemoryMap
from litepqc.cores.params import Code, ParameterSet
from litepqc.cores.profiles import Profile
from litepqc.soc.cache import Progress, cached, code_version, silent
from litepqc.soc.errors import BuildError

MODULE = "mceliece_engine"


def code_name(params: ParameterSet) -> str:
    """The name of `params` without its form. One engine serves all sets that share it."""
    return params.name.removesuffix("pc" * params.confirm + "f" * params.semi_systematic)


def memory_map(code: Code, profile: Profile, sdram_width: int | None) -> MemoryMap:
    """The engine's view of memory. Its port is as wide as the SDRAM, if there is one."""
    if sdram_width is None:
        return MemoryMap(code, profile)
    if not 16 <= sdram_width <= profile.strip:
        raise BuildError(
            f"profile {profile.name} needs a memory of 16 to {profile.strip} bits, "
            f"not {sdram_width}"
        )
    return MemoryMap(code, replace(profile, port_width=sdram_width))


def elaborate(
    design: "Callable[[MemoryMap], wiring.Component[Any]]", memory: MemoryMap, top: str
) -> str:
    """The Verilog of a `design` that holds an engine. A bad profile is a `BuildError`."""
    from litepqc.soc.bridge import to_verilog

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusedElaboratable)
        try:
            return to_verilog(design(memory), top)
        except ValueError as error:
            cause = str(error)
        gc.collect()  # Later, each core that was already made would complain of not being used.
    raise BuildError(f"the cores refuse profile {memory.profile.name}: {cause}")


def engine_verilog(memory: MemoryMap, progress: Progress = silent) -> Path:
    """A cached file that holds the module `MODULE`."""

    def build(folder: Path) -> None:
        from litepqc.cores.kem.engine import Engine

        progress("Generating the engine's Verilog")
        (folder / f"{MODULE}.v").write_text(elaborate(Engine, memory, MODULE))

    key = [memory, code_version("litepqc.cores"), Path(__file__).with_name("bridge.py"), MODULE]
    return cached("engine", key, build) / f"{MODULE}.v"
