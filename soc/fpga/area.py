"""What each core of an engine takes on an ECP5."""

import json
import re
from dataclasses import astuple
from pathlib import Path

from litepqc.cores.scheme import AnyMemory
from litepqc.cores.schemes import scheme_of
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga import ecp5
from litepqc.soc.fpga.boards import Size
from litepqc.soc.fpga.fit import fit_of
from litepqc.soc.toolchain.cache import Announce, cached, silent


def core_sizes(memory: AnyMemory, progress: Announce = silent) -> dict[str, Size]:
    """Those of its `Fit`, by their titles. Each leaves out the others that lie within it.

    Nothing is optimized across the cores' borders, so the sum is a little above a build's.
    """
    scheme = scheme_of(memory)
    top, cores = scheme.module, fit_of(scheme).cores
    yosys, engine = ecp5.version("yosys"), engine_verilog(memory, progress)

    def keep(declaration: re.Match[str]) -> str:
        if _path(declaration[1]) in cores:
            return f"(* keep_hierarchy *)\n{declaration[0]}"
        return declaration[0]

    def build(folder: Path) -> None:
        progress("Synthesizing each core")
        verilog = ecp5.without_zeroed_rams(engine.read_text())
        (folder / engine.name).write_text(_declarations(top).sub(keep, verilog))
        sizes = ecp5.synthesize(folder, [engine.name], top, netlist=False)
        figures = {_path(module): astuple(size) for module, size in sizes.items()}
        (folder / "sizes.json").write_text(json.dumps(figures))

    folder = cached("area", [engine, list(cores), ecp5.SYNTHESIS, yosys], build)
    figures = json.loads((folder / "sizes.json").read_text())
    return {title: Size(*figures[path]) for path, title in cores.items() if path in figures}


def size_alone(verilog: str, top: str) -> Size:
    """That of the module `top`, with every port on a pin."""

    def build(folder: Path) -> None:
        (folder / f"{top}.v").write_text(ecp5.without_zeroed_rams(verilog))
        size = ecp5.synthesize(folder, [f"{top}.v"], top, netlist=False)[top]
        (folder / "size.json").write_text(json.dumps(astuple(size)))

    folder = cached("area", [verilog, top, ecp5.SYNTHESIS, ecp5.version("yosys")], build)
    return Size(*json.loads((folder / "size.json").read_text()))


def _declarations(top: str) -> re.Pattern[str]:
    """Finds the names of the modules within `top`."""
    return re.compile(rf"(?m)^module \\({top}\.\S+)")


def _path(module: str) -> str:
    """Amaranth adds `$` and a number to a module's name if a signal has it too."""
    path = re.sub(r"\$\d+", "", module).partition(".")[2]
    return path.replace(".core.", ".")  # A unit is the `core` of what wipes it.
