"""A rough placement of a whole design, which shows where its block RAMs belong.

Nets are springs. Rounds of letting them pull alternate with spreading the logic evenly over the
die and matching the RAMs to sites, and each cell is tied ever more tightly to where that put it.
Every number is a whole one, so that each machine comes to the same result.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

Point = tuple[int, int]
"""A column and a row of tiles."""
_Array = NDArray[np.float64]

_TILE = 2**12  # Steps from one tile to the next.
_ROUNDS, _PULLS, _MOMENTUM = 100, 24, 7 / 8
_HALVINGS = 12
_SPRING = 2**13
_RAM_TIE = 32  # A RAM has about so many times the pins of a LUT.


@dataclass(frozen=True)
class Design:
    """Cells go by their numbers."""

    areas: Sequence[int]
    nets: Sequence[Sequence[int]]
    weights: Sequence[int]
    """Of each net."""
    rams: Sequence[int]
    fixed: Mapping[int, Point]


def sketch(design: Design, size: Point, sites: Sequence[Point]) -> tuple[_Array, list[int]]:
    """Each cell's place on a die of this `size`, and the number of each RAM's site."""
    springs, rams, fixed = _Springs(design), list(design.rams), list(design.fixed)
    areas, spots = np.array(design.areas, float), _TILE * np.array(sites, float)
    homes = np.tile(_TILE * np.array(size, float) // 2, (len(areas), 1))
    places, ties, chosen = homes, np.zeros((len(areas), 1)), list[int]()
    for turn in range(_ROUNDS):
        homes[fixed] = _TILE * np.array([*design.fixed.values()]).reshape(-1, 2)
        ties[:] = 1 + _SPRING * turn**4 // (4 * _ROUNDS**4)
        ties[rams] *= _RAM_TIE
        ties[fixed] = _SPRING
        places = springs.pull(places, homes, ties)
        homes = _spread(places, areas, size)
        distances = ((homes[rams, None] - spots) ** 2).sum(axis=2)
        chosen = linear_sum_assignment(distances)[1].tolist()
        homes[rams] = spots[chosen]
    return homes / _TILE, chosen


class _Springs:
    """Each pin is drawn to the middle of its net, less strongly the more pins that has."""

    def __init__(self, design: Design) -> None:
        counts = [len(net) for net in design.nets]
        stiffness = [
            weight * isqrt(_SPRING**2 // count)
            for weight, count in zip(design.weights, counts, strict=True)
        ]
        pins = np.repeat(range(len(counts)), counts), np.concatenate(design.nets)
        shape = len(counts), len(design.areas)
        self._pins = csr_array((np.ones(sum(counts)), pins), shape)
        self._pulls = csr_array((np.repeat(stiffness, counts).astype(float), pins), shape).T.tocsr()
        self._counts = np.array(counts, float)[:, None]
        self._totals = self._pulls @ np.ones_like(self._counts)

    def pull(self, places: _Array, homes: _Array, ties: _Array) -> _Array:
        before, tied, totals = places, ties * homes, self._totals + ties
        for _ in range(_PULLS):
            middles = np.rint(self._pins @ places / self._counts)
            balance = (self._pulls @ middles + tied) / totals
            before, places = places, np.rint(balance + _MOMENTUM * (places - before))
        return places


def _spread(places: _Array, areas: _Array, size: Point) -> _Array:
    """Halves the die and the cells' area together, across and down in turn."""
    region, homes = np.zeros(len(areas), np.int64), np.zeros_like(places)
    for halving in range(_HALVINGS):
        axis, width = halving % 2, _TILE * size[halving % 2] >> halving // 2 + 1
        order = np.argsort(region * 2.0**32 + places[:, axis], kind="stable")
        totals = np.bincount(region, areas)
        middles = np.cumsum(totals) - totals / 2
        upper = np.empty(len(areas), bool)
        upper[order] = np.cumsum(areas[order]) > middles[region[order]]
        homes[:, axis] += width * upper
        region = 2 * region + upper
    return homes + (_TILE * np.array(size) >> _HALVINGS // 2 + 1)
