"""Welch's t between two sets of traces, cycle by cycle, from running sums."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import stats

USUAL_THRESHOLD = 4.5

_ROUNDING = 1 / 12
"""A variance that every sample is given: that of rounding to a whole bit. The simulation has no
noise, so without it two sets that are each constant would give an infinite t."""
_FALSE_ALARM = 0.001  # For a whole trace.
_POWERS = 4


class Sums:
    """Those of the first four powers of some `traces`, which go on in zeros after their ends.

    They are taken about the trace `centre`, so that floating point loses nothing that matters.
    """

    def __init__(self, centre: NDArray[Any], traces: NDArray[Any] | None = None) -> None:
        traces = np.zeros((0, 0)) if traces is None else traces
        self.count, cycles = len(traces), max(len(centre), traces.shape[1])
        self._centre = centre
        deviations = _widened(traces, cycles).astype(np.float64) - _widened(centre, cycles)
        self._powers, power = np.empty((_POWERS, cycles)), np.ones_like(deviations)
        for total in self._powers:
            np.sum(np.multiply(power, deviations, out=power), axis=0, out=total)

    def __add__(self, other: Self) -> "Sums":
        total, cycles = Sums(self._centre), max(self.cycles, other.cycles)
        total.count = self.count + other.count
        total._powers = _widened(self._powers, cycles) + _widened(other._powers, cycles)
        return total

    @property
    def cycles(self) -> int:
        return self._powers.shape[1]

    def moments(self, order: int, cycles: int) -> tuple[Any, Any, int]:
        """The mean, deviation and count of the samples, or for order 2 of their centred squares."""
        mean, second, third, fourth = _widened(self._powers, cycles) / self.count
        spread = variance = second - mean**2
        if order == 2:
            central = fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4
            mean, spread = variance, central - variance**2
        unbiased = np.maximum(spread, 0) * self.count / (self.count - 1)
        return mean, np.sqrt(unbiased + _ROUNDING), self.count


def t_between(a: Sums, b: Sums, order: int) -> NDArray[np.float64]:
    moments = (each.moments(order, max(a.cycles, b.cycles)) for each in (a, b))
    test: Any = stats.ttest_ind_from_stats(*next(moments), *next(moments), equal_var=False)
    return test.statistic


def threshold(cycles: int, random_traces: int) -> float:
    """The usual one, unless chance alone would too often exceed that."""
    by_chance = stats.t.isf(_FALSE_ALARM / (2 * cycles), random_traces - 2)
    return round(max(USUAL_THRESHOLD, float(by_chance)), 2)


def _widened(rows: NDArray[Any], cycles: int) -> NDArray[Any]:
    return np.pad(rows, [*[(0, 0)] * (rows.ndim - 1), (0, cycles - rows.shape[-1])])
