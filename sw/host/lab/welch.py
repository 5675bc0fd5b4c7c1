"""Welch's t between two sets of traces, cycle by cycle, and its plot."""

import io
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats

from litepqc.sw.host.lab.traces import FIXED, RANDOM, Traces

USUAL_THRESHOLD = 4.5

_ROUNDING = 1 / 12
"""A variance that every sample is given: that of rounding to a whole bit. The simulation has no
noise, so without it two sets that are each constant would give an infinite t."""
_FALSE_ALARM = 0.001  # For a whole trace.
_COLUMNS = 4096  # At a time, since the variance needs a copy in floating point.
_SIGNAL, _CONTROL = "#0072b2", "#d55e00"


@dataclass(frozen=True)
class Assessment:
    """t between the fixed and the random traces, and between two halves of the random ones."""

    t: NDArray[np.float64]
    control: NDArray[np.float64]
    threshold: float

    def summary(self, cycles: NDArray[np.bool_] | slice = slice(None)) -> dict[str, float | int]:
        size = np.abs(self.t[cycles])
        leaking = int(np.sum(size > self.threshold))
        return {
            "cycles": len(size),
            "leaking_cycles": leaking,
            "max_t": round(float(size.max()), 2),
        }


def assess(traces: Traces) -> Assessment:
    """The threshold is the usual one, unless chance alone would too often exceed that."""
    fixed, random = (np.flatnonzero(traces.labels == label) for label in (FIXED, RANDOM))
    t = _welch(traces.switches, fixed, random)
    control = _welch(traces.switches, random[::2], random[1::2])
    by_chance = stats.t.isf(_FALSE_ALARM / (2 * len(t)), len(random) - 2)
    return Assessment(t, control, round(max(USUAL_THRESHOLD, float(by_chance)), 2))


def _welch(
    switches: NDArray[np.int16], first: NDArray[np.intp], second: NDArray[np.intp]
) -> NDArray[np.float64]:
    def moments(rows: NDArray[np.int16]) -> tuple[Any, ...]:
        return rows.mean(axis=0), np.sqrt(rows.var(axis=0, ddof=1) + _ROUNDING), len(rows)

    parts = (switches[:, k : k + _COLUMNS] for k in range(0, switches.shape[1], _COLUMNS))
    tests: list[Any] = [
        stats.ttest_ind_from_stats(*moments(part[first]), *moments(part[second]), equal_var=False)
        for part in parts
    ]
    return np.concatenate([test.statistic for test in tests])


def plot(title: str, traces: Traces, found: Assessment) -> bytes:
    """A PNG picture of t against time, above a lane for each stage."""
    lanes = len(traces.stages)
    figure = Figure(figsize=(10, 3.6 + 0.22 * lanes), layout="constrained")
    curves, stages = figure.subplots(2, sharex=True, height_ratios=[3, 0.1 + 0.22 * lanes])
    curves.plot(found.t, color=_SIGNAL, linewidth=0.8, label="fixed against random")
    curves.plot(found.control, color=_CONTROL, linewidth=0.8, label="control")
    for sign in (1, -1):
        curves.axhline(sign * found.threshold, color="black", linestyle=":", linewidth=0.8)
    curves.set_yscale("symlog", linthresh=10)
    curves.set(title=title, ylabel="Welch's t", xlim=(0, max(1, len(found.t) - 1)))
    figure.legend(loc="outside lower right", ncols=2, frameon=False)

    for lane, working in enumerate(traces.stages.values()):
        edges = np.flatnonzero(np.diff(working, prepend=False, append=False)).reshape(-1, 2)
        stages.broken_barh([(a - 0.5, b - a) for a, b in edges], (lane - 0.4, 0.8), color="grey")
    stages.set_yticks(range(lanes), [name.replace("_", " ") for name in traces.stages])
    stages.set(ylim=(lanes - 0.5, -0.5), xlabel="Cycle")
    with matplotlib.rc_context({"agg.path.chunksize": 10_000}):
        figure.savefig(picture := io.BytesIO(), format="png", dpi=100, metadata={"Software": None})
    return picture.getvalue()
