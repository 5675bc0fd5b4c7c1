"""The size of an engine alone."""

from litepqc.cores.scheme import AnyMemory
from litepqc.cores.schemes import scheme_of
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga import area
from litepqc.soc.fpga.boards import Size
from litepqc.soc.fpga.fit import fit_of
from litepqc.soc.toolchain.cache import Announce


def sizes(memory: AnyMemory, progress: Announce) -> dict[str, Size]:
    """Of each core if the scheme lists its cores, or else of the whole engine."""
    if fit_of(scheme_of(memory)).cores:
        return area.core_sizes(memory, progress)
    verilog = engine_verilog(memory, progress).read_text()
    progress("Synthesizing the engine")
    return {"Engine": area.size_alone(verilog, scheme_of(memory).module)}
