"""A hash of all that decides how a board's SoC is placed and routed, but for the seed."""

from collections.abc import Sequence
from pathlib import Path

from litepqc.soc.fpga import ecp5, nextpnr, preparation, yosys
from litepqc.soc.toolchain.cache import digest


def design_digest(files: Sequence[Path], script: str, options: Sequence[str]) -> str:
    """`files` are the Verilog and the constraints, `script` is yosys's and `options` nextpnr's.

    The ROM's contents are left out. They go into block RAMs and move nothing, and its size is in
    the Verilog. The tools count by the versions that they state, and not by where they are.
    """
    sources = [(path.name, yosys.source_text(path)) for path in files]
    versions = map(ecp5.version, ("yosys", nextpnr.ECP5))
    routing = [options, nextpnr.PLACERS[nextpnr.ECP5], preparation.ecp5_code()]
    return digest([*sources, script, *versions, *routing])
