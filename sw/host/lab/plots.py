"""Pictures of Welch's t against time."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from litepqc.sw.host.lab.leakage import Leakage
from litepqc.sw.host.pictures import png_and_svg

_POINTS = 2_000
_SIGNAL, _CONTROL, _BEFORE = "#0072b2", "#d55e00", "#999999"


def peaks(t: NDArray[np.float64]) -> list[float]:
    """Few enough values to draw: the furthest from zero in each of equal spans of cycles."""
    spans = np.array_split(t, min(len(t), _POINTS))
    return [round(float(span[np.abs(span).argmax()]), 2) for span in spans]


def plot(title: str, found: Leakage, before: tuple[int, Sequence[float]] | None) -> list[bytes]:
    """t above a lane for each stage, as PNG and SVG. `before` is cycles and `peaks`."""
    lanes, length = len(found.stages), max(len(found.t), before[0] if before else 0)
    figure = Figure(figsize=(10, 3.6 + 0.22 * lanes), layout="constrained")
    curves, stages = figure.subplots(2, sharex=True, height_ratios=[3, 0.1 + 0.22 * lanes])
    lines = [
        (len(found.t), peaks(found.t), _SIGNAL, "after" if before else "fixed against random"),
        (len(found.t), peaks(found.control), _CONTROL, "control"),
    ]
    for cycles, values, colour, label in [
        *([(*before, _BEFORE, "before")] if before else []),
        *lines,
    ]:
        times = np.linspace(0, cycles - 1, len(values))
        curves.plot(times, values, color=colour, linewidth=0.8, label=label)
    for sign in (1, -1):
        curves.axhline(sign * found.threshold, color="black", linestyle=":", linewidth=0.8)
    curves.set_yscale("symlog", linthresh=10)
    curves.set(ylabel="Welch's t", xlim=(0, max(1, length - 1)))
    curves.set_title(title, parse_math=False)
    figure.legend(loc="outside lower right", ncols=3, frameon=False)

    for lane, working in enumerate(found.stages.values()):
        edges = np.flatnonzero(np.diff(working, prepend=False, append=False)).reshape(-1, 2)
        stages.broken_barh([(a - 0.5, b - a) for a, b in edges], (lane - 0.4, 0.8), color="grey")
    stages.set_yticks(range(lanes), [name.replace("_", " ") for name in found.stages])
    stages.set(ylim=(max(lanes, 1) - 0.5, -0.5), xlabel="Cycle")
    return png_and_svg(figure)
