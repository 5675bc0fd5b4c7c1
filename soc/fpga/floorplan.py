"""Gives some of an ECP5's hard blocks their sites, before nextpnr places the rest.

nextpnr's static placer heaps like blocks together. It then scatters them to free sites, too late
for their logic to follow, so that one path may cross the chip twice.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litepqc.cores.hashes.aes import S_BOX_NAME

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
    """Writes the sites into yosys's `netlist`. `fpga` begins as LFE5U-85F or LFE5UM5G-45F do."""
    die, design = DIES[fpga.split("-")[1].upper()], json.loads(netlist.read_bytes())
    cells = {k: cell for part in design["modules"].values() for k, cell in part["cells"].items()}
    if sites := dict(_s_boxes(cells, die.rams)) | dict(_multipliers(cells, die.multipliers)):
        for name, site in sites.items():
            cells[name]["attributes"]["BEL"] = site
        netlist.write_text(json.dumps(design))


def _s_boxes(cells: _Cells, sites: list[str]) -> Iterator[tuple[str, str]]:
    """Each round of AES lies beside the next."""
    found = sorted(
        (int(number[1]), name)
        for name, cell in cells.items()
        if cell["type"] == "DP16KD" and (number := re.search(rf"\b{S_BOX_NAME}(\d+)\.", name))
    )
    return zip((name for _, name in found), sites, strict=False)


def _multipliers(cells: _Cells, sites: list[str]) -> Iterator[tuple[str, str]]:
    """If one source file takes most of the sites, neighbours in it become neighbours there."""
    files: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for name, cell in cells.items():
        if cell["type"] == "MULT18X18D":
            file, line = re.findall(r"(.*?):(\d+)", cell["attributes"]["src"])[0]
            files[file].append((int(line), name))
    for found in files.values():
        if len(sites) // 2 < len(found) <= len(sites):
            yield from zip((name for _, name in sorted(found)), sites, strict=False)
