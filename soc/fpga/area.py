"""What each core of an engine takes on an ECP5."""

import json
import re
from dataclasses import astuple
from pathlib import Path

from litepqc.cores.mceliece.interface import MemoryMap
from litepqc.soc.fpga import ecp5
from litepqc.soc.fpga.boards import Size
from litepqc.soc.schemes.mceliece.engine_source import MODULE, engine_verilog
from litepqc.soc.toolchain.cache import Announce, cached, silent

CORES = {
    "hasher": "SHAKE256",
    "key_generator.sorter": "Sorter",
    "key_generator.irreducible": "Goppa polynomial",
    "key_generator.matgen.columns": "Column generator",
    "key_generator.matgen.systemizer": "GF(2) systemizer",
    "records": "Records",
    "key_generator.control_bits": "Control bits",
    "network": "Beneš network",
    "scratch": "Shared RAMs",
    "key": "Private key's tables",
    "key.fft": "FFT",
    "sampler": "Fixed-weight sampler",
    "encryptor": "Encryptor",
    "decryptor.syndrome": "Syndromes",
    "decryptor.locator": "Berlekamp-Massey",
    "decryptor.roots": "Root collector",
    "": "Sequencers, buffers and memory port",
}
"""By their paths in the engine. Each figure leaves out the other cores that lie within that one."""

_DECLARATION = re.compile(rf"^module \\({MODULE}\.\S+)", re.MULTILINE)


def core_sizes(memory: MemoryMap, progress: Announce = silent) -> dict[str, Size]:
    """Nothing is optimized across the cores' borders, so the sum is a little above a build's."""
    yosys, engine = ecp5.tool_command("yosys"), engine_verilog(memory, progress)

    def keep(declaration: re.Match[str]) -> str:
        if _path(declaration[1]) in CORES:
            return f"(* keep_hierarchy *)\n{declaration[0]}"
        return declaration[0]

    def build(folder: Path) -> None:
        progress("Synthesizing each core")
        verilog = ecp5.without_zeroed_rams(engine.read_text())
        (folder / engine.name).write_text(_DECLARATION.sub(keep, verilog))
        sizes = ecp5.synthesize(folder, [engine.name], MODULE)
        (folder / f"{MODULE}.json").unlink()  # The netlist is large, and of no further use.
        figures = {_path(module): astuple(size) for module, size in sizes.items()}
        (folder / "sizes.json").write_text(json.dumps(figures))

    folder = cached("area", [engine, list(CORES), ecp5.SYNTHESIS, yosys], build)
    figures = json.loads((folder / "sizes.json").read_text())
    return {title: Size(*figures[path]) for path, title in CORES.items() if path in figures}


def size_alone(verilog: str, top: str) -> Size:
    """That of the module `top`, with every port on a pin."""

    def build(folder: Path) -> None:
        (folder / f"{top}.v").write_text(ecp5.without_zeroed_rams(verilog))
        size = ecp5.synthesize(folder, [f"{top}.v"], top)[top]
        (folder / f"{top}.json").unlink()
        (folder / "size.json").write_text(json.dumps(astuple(size)))

    folder = cached("area", [verilog, top, ecp5.SYNTHESIS, ecp5.tool_command("yosys")], build)
    return Size(*json.loads((folder / "size.json").read_text()))


def _path(module: str) -> str:
    """Amaranth adds `$` and a number to a module's name if a signal has it too."""
    path = re.sub(r"\$\d+", "", module).partition(".")[2]
    return path.replace(".core.", ".")  # A unit is the `core` of what wipes it.
