"""What yosys makes of a RAM on an ECP5, without asking it."""

from functools import cache
from typing import NamedTuple

from litepqc.cores.common.bits import ceil_div
from litepqc.soc.fpga.boards import Size

_BLOCK_SHAPES = {1: 16384, 2: 8192, 4: 4096, 9: 2048, 18: 1024, 36: 512}
_BYTE = 9
_BLOCK_COST, _CELL_COST, _MULTIPLEXER_COST = 128, 4, 0.5
"""By these yosys chooses among block RAM, LUT RAM's cells of 16 by 4 bits, and ways to lay them."""
_DOUBT = 1.03
"""Of layouts whose costs are this close, the one with the most block RAMs is assumed."""


class RamShape(NamedTuple):
    """One with a write port, and a read port that has a register."""

    width: int
    depth: int
    granularity: int | None = None
    """The bits that are written together, if not all."""


class _Layout(NamedTuple):
    block_rams: int
    cells: int
    ranks: int
    """The parts of its depth, between which a multiplexer chooses."""


@cache
def ram_size(shape: RamShape) -> Size:
    def cost(layout: _Layout) -> float:
        choosing = (layout.ranks - 1) * (shape.width + 1) * _MULTIPLEXER_COST
        return layout.block_rams * _BLOCK_COST + layout.cells * _CELL_COST + choosing

    layouts = [_in_blocks(shape, *block) for block in _BLOCK_SHAPES.items()]
    ranks = ceil_div(shape.depth, 16)
    layouts.append(_Layout(0, ranks * ceil_div(_padded(shape, 4), 4), ranks))
    least = min(map(cost, layouts))
    close = (layout for layout in layouts if cost(layout) <= _DOUBT * least)
    found = max(close, key=lambda layout: (layout.block_rams, -cost(layout)))
    luts = 6 * found.cells + ceil_div(2 * (found.ranks - 1), 3) * shape.width
    return Size(luts, 0 if found.block_rams else shape.width, found.block_rams)


def _in_blocks(shape: RamShape, width: int, depth: int) -> _Layout:
    """Ranks may share a block, side by side, but never a byte of one."""
    ranks = ceil_div(shape.depth, depth)
    return _Layout(ceil_div(ranks * _padded(shape, min(width, _BYTE)), width), 0, ranks)


def _padded(shape: RamShape, unit: int) -> int:
    group = shape.granularity or shape.width
    return shape.width // group * ceil_div(group, unit) * unit
