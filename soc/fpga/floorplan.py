"""Gives some of an ECP5's hard blocks their sites, before nextpnr places the rest.

nextpnr's static placer heaps like blocks together. It then scatters them to free sites, too late
for their logic to follow, so that one path may cross the chip twice.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litepqc.cores.hashes.aes import S_BOX_NAME

MULTIPLIERS = ".core.multipliers"
"""The end of the path of the module that holds an engine's DSPs."""
_Cells = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Die:
    columns: tuple[int, ...]
    """Where each group of four blocks begins. An odd group is left out, since a round of AES takes
    two groups of RAMs, and a run of sixteen multipliers four groups."""
    ram_rows: tuple[int, ...]
    multiplier_rows: tuple[int, ...] = ()

    @property
    def rams(self) -> list[str]:
        """Every second row runs backwards, so that it begins where the one before has ended."""
        return [
            f"X{column + 2 * k}/Y{row}/EBR{k}"
            for turn, row in enumerate(self.ram_rows)
            for column in self.columns[:: (-1) ** turn]
            for k in range(4)
        ]

    @property
    def multipliers(self) -> list[str]:
        return [
            f"X{column + k}/Y{row}/MULT18_{k}"
            for row in self.multiplier_rows
            for column in self.columns
            for k in (0, 1, 4, 5)
        ]


DIES = {
    "25F": Die((4, 13, 22, 33, 42, 51), (25, 37)),
    "45F": Die((4, 13, 22, 31, 42, 51, 60, 69), (10, 34, 58)),
    "85F": Die((4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105), (82, 70), (34, 58, 10)),
}
DIES["12F"] = DIES["25F"]


def place(netlist: Path, fpga: str) -> None:
    """Writes the sites into yosys's `netlist`, unless some RAM or DSP there has one already."""
    die = next(die for size, die in DIES.items() if size in fpga.upper())
    design = json.loads(netlist.read_bytes())
    blocks = {
        name: cell
        for module in design["modules"].values()
        if "top" in module["attributes"]
        for name, cell in module["cells"].items()
        if cell["type"] in ("DP16KD", "MULT18X18D")
    }
    if any("BEL" in cell["attributes"] for cell in blocks.values()):
        return
    if sites := _s_boxes(blocks, die.rams) | _multipliers(blocks, die.multipliers):
        for name, site in sites.items():
            blocks[name]["attributes"]["BEL"] = site
        netlist.write_text(json.dumps(design))


def _s_boxes(blocks: _Cells, sites: list[str]) -> dict[str, str]:
    """Each round of AES lies beside the next."""
    numbers = {k: int(found[1]) for k in blocks if (found := re.search(rf"\b{S_BOX_NAME}(\d+)", k))}
    return dict(zip(sorted(numbers, key=numbers.__getitem__), sites, strict=False))


def _multipliers(blocks: _Cells, sites: list[str]) -> dict[str, str]:
    """If an engine takes most of the sites, neighbours in its source become neighbours there."""
    lines = {
        name: int(re.findall(r":(\d+)", cell["attributes"]["src"])[0])
        for name, cell in blocks.items()
        if cell["type"] == "MULT18X18D" and f"{MULTIPLIERS}." in name
    }
    if not len(sites) // 2 < len(lines) <= len(sites):
        return {}
    return dict(zip(sorted(lines, key=lines.__getitem__), sites, strict=False))
