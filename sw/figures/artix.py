"""The engine after yosys's `synth_xilinx`, beside the published designs for an Artix-7."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from litepqc.cores.mceliece.interface import MemoryMap
from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import FAST, Profile
from litepqc.cores.mceliece.scheme import MCELIECE, memory_map
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga import ecp5
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.schemes.mceliece.fit import best_profile
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import cached
from litepqc.sw.figures import tables
from litepqc.sw.figures.results import Json
from litepqc.sw.host.schemes.mceliece.baselines import PUBLISHED

CODE = CODES["mceliece348864"]
SYNTHESIS = f"synth_xilinx -flatten -abc9 -noiopad -noclkbuf -top {MCELIECE.module}"
LUTS = {
    **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
    **dict.fromkeys(["INV", "SRL16E", "SRLC32E", "RAM64X1S"], 1),
    **dict.fromkeys(["RAM128X1S", "RAM32X1D", "RAM64X1D"], 2),
    **dict.fromkeys(["RAM32M", "RAM64M", "RAM256X1S", "RAM128X1D"], 4),
}
KINDS = (
    LUTS,
    dict.fromkeys(["FDRE", "FDSE", "FDCE", "FDPE"], 1),
    {"RAMB18E1": 18, "RAMB36E1": 36},
    {"DSP48E1": 1},
)
"""What each cell counts for in LUTs, flip-flops, kbit of block RAM, and DSPs."""
UNCOUNTED = {"CARRY4", "MUXF7", "MUXF8", "$scopeinfo"}
THEIRS = {"high speed": (61_881, 6_390), "lightweight": (45_658, 4_986)}
"""Flip-flops, and kbit of block RAM."""


def size(memory: MemoryMap) -> list[int]:
    engine = engine_verilog(memory)

    def synthesize(folder: Path) -> None:
        (folder / engine.name).write_text(ecp5.without_zeroed_rams(engine.read_text()))
        script = f"read_verilog {engine.name}; {SYNTHESIS}; tee -q -o cells.json stat -json"
        tools.run("yosys", [*ecp5.tool_command("yosys"), "-q", "-p", script], folder)

    report = (cached("artix", [engine, SYNTHESIS], synthesize) / "cells.json").read_text()
    cells = json.loads(report)["design"]["num_cells_by_type"]
    assert not (unknown := cells.keys() - UNCOUNTED.union(*KINDS)), unknown
    return [sum(each * cells.get(cell, 0) for cell, each in kind.items()) for kind in KINDS]


def table(runs: Mapping[str, Json]) -> str:
    def row(name: str, figures: Sequence[Any], cycles: Iterable[int]) -> list[object]:
        return [name, *figures, *(round(each * figures[0] / 1e6) for each in cycles)]

    def ours(name: str, run: Json, profile: Profile, width: int | None) -> list[object]:
        return row(name, size(memory_map(CODE, profile, width)), tables.calls(run))

    def theirs(build: str) -> list[object]:
        [design] = (each for each in PUBLISHED if each.name == f"Chen et al., {build}")
        assert design.logic
        return row(design.name, [design.logic[0], *THEIRS[build], ""], design.cycles.values())

    i5 = BOARDS["colorlight-i5"]
    small = best_profile(i5, CODE)
    rows = [
        ours("litepqc `fast`, memory without wait states", runs["fast"], FAST, None),
        theirs("high speed"),
        ours(
            "litepqc as on a Colorlight i5, with its SDRAM", runs["i5-plain"], small, i5.port_width
        ),
        theirs("lightweight"),
    ]
    header = ["", "LUT6", "Flip-flops", "Block RAM, kbit", "DSPs"]
    header += ["Key generation", "Encapsulation", "Key loading and decapsulation"]
    return tables.table(header, rows, labels=1)
