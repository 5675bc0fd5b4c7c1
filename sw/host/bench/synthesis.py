"""The size and the clock of an engine alone."""

from pathlib import Path

from litepqc.cores.mceliece.interface import MemoryMap
from litepqc.soc.fpga import area, engine_alone
from litepqc.soc.fpga.boards import Size
from litepqc.soc.schemes.build import AnyMemory, engine_verilog, scheme_of
from litepqc.soc.toolchain.cache import Announce
from litepqc.sw.host.errors import InputError


def sizes(memory: AnyMemory, progress: Announce) -> dict[str, Size]:
    """Of each of McEliece's cores, or of another scheme's whole engine."""
    if isinstance(memory, MemoryMap):
        return area.core_sizes(memory, progress)
    verilog = engine_verilog(memory, progress).read_text()
    progress("Synthesizing the engine")
    return {"Engine": area.size_alone(verilog, scheme_of(memory).module)}


def route(memory: AnyMemory, folder: Path, seed: int, progress: Announce) -> engine_alone.Routed:
    if not isinstance(memory, MemoryMap):
        raise InputError("--route is only for Classic McEliece; `litepqc build` routes any set")
    return engine_alone.route_engine(memory, folder, seed, progress)
