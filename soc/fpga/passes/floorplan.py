"""Gives some of an ECP5's hard blocks their sites, before nextpnr places the rest.

nextpnr's static placer heaps like blocks together. It then scatters them to free sites, too late
for their logic to follow, so that one path may cross the chip twice.
"""

import re
from dataclasses import dataclass

from litepqc.cores.hashes.aes import S_BOX_NAME
from litepqc.soc.fpga.passes.netlist import Cell, Netlist

MULTIPLIERS = ".core.multipliers"
"""The end of the path of the module that holds an engine's DSPs."""
_Cells = dict[str, Cell]


@dataclass(frozen=True)
class Die:
    size: tuple[int, int]
    """The last column and the last row of its tiles."""
    groups: tuple[int, ...]
    """The column in which each group of four blocks begins."""
    ram_rows: tuple[int, ...]
    multiplier_rows: tuple[int, ...] = ()

    @property
    def columns(self) -> tuple[int, ...]:
        """Less an odd group: a round of AES takes two of RAMs, and sixteen multipliers four."""
        return self.groups[: len(self.groups) // 2 * 2]

    @property
    def every_ram(self) -> dict[tuple[int, int], str]:
        """By its column and its row."""
        return self._rams_of([(column, row) for row in self.ram_rows for column in self.groups])

    @property
    def rams(self) -> list[str]:
        """Every second row runs backwards, so that it begins where the one before has ended."""
        groups = [
            (column, row)
            for turn, row in enumerate(self.ram_rows)
            for column in self.columns[:: (-1) ** turn]
        ]
        return [*self._rams_of(groups).values()]

    def _rams_of(self, groups: list[tuple[int, int]]) -> dict[tuple[int, int], str]:
        return {(x + 2 * k, y): f"X{x + 2 * k}/Y{y}/EBR{k}" for x, y in groups for k in range(4)}

    @property
    def multipliers(self) -> list[str]:
        return [
            f"X{column + k}/Y{row}/MULT18_{k}"
            for row in self.multiplier_rows
            for column in self.columns
            for k in (0, 1, 4, 5)
        ]


DIES = {
    "25F": Die((72, 50), (4, 13, 22, 33, 42, 51, 60), (25, 37)),
    "45F": Die((90, 71), (4, 13, 22, 31, 42, 51, 60, 69, 78), (10, 34, 58)),
    "85F": Die((126, 95), (*range(4, 59, 9), *range(69, 115, 9)), (82, 70, 46, 22), (34, 58, 10)),
}
DIES["12F"] = DIES["25F"]


def die_of(fpga: str) -> Die:
    return next(die for size, die in DIES.items() if size in fpga.upper())


def place(netlist: Netlist) -> None:
    """Gives no site if some RAM or DSP has one already."""
    die, kinds = die_of(netlist.fpga), ("DP16KD", "MULT18X18D")
    blocks = {name: cell for name, cell in netlist.cells.items() if cell["type"] in kinds}
    if any("BEL" in cell["attributes"] for cell in blocks.values()):
        return
    for name, site in (_s_boxes(blocks, die.rams) | _multipliers(blocks, die.multipliers)).items():
        blocks[name]["attributes"]["BEL"] = site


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
