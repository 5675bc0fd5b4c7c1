"""SVG plots, from the JSON of `litepqc bench`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sw.figures.results import Json
from litepqc.sw.figures.tables import profile_name, total
from litepqc.sw.host.schemes.mceliece.baselines import PUBLISHED

LUT4_PER_CELL = 2  # Roughly, for both a LUT6 and an ALM.
OURS, THEIRS = "#0072b2", "#d55e00"


def cycles_against_area(runs: Iterable[Json], path: Path) -> None:
    """A panel for each code with a published area: whole keys or attempts, as they were given."""
    runs = [run for run in runs if run["area"]]
    designs = [design for design in PUBLISHED if design.logic]
    codes = list(dict.fromkeys(design.code for design in designs))
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    for axes, code in zip(figure.subplots(1, len(codes), sharey=True), codes, strict=True):
        whole_keys = next(design.whole for design in designs if design.code == code)
        for run in runs:
            if PARAMETER_SETS[run["params"]].code_name == code:
                label = ", ".join(filter(None, [profile_name(run), run["board"]]))
                cycles = run["keys"]["mean" if whole_keys else "attempt"]
                _point(axes, total(run, "luts"), cycles, label, OURS, "o")
        for design in designs:
            if design.code == code and design.logic:
                cells, kind = design.logic
                label = f"{design.name}\n({cells:,} {kind})"
                _point(axes, cells * LUT4_PER_CELL, design.cycles["keygen"], label, THEIRS, "s")
        title = f"{code}, {'mean per key' if whole_keys else 'one attempt'}"
        axes.set(title=title, yscale="log", ylim=(1e5, 3e7))
        axes.set_xlabel(f"LUT4, counting {LUT4_PER_CELL} for a LUT6 or an ALM")
        axes.set_xlim(0, 1.55 * axes.get_xlim()[1])
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("Cycles of key generation")
    save(figure, path)


def _point(axes: Axes, luts: int, cycles: int, label: str, colour: str, marker: str) -> None:
    axes.plot(luts, cycles, marker, color=colour)
    offset: dict[str, Any] = {"xytext": (7, 0), "textcoords": "offset points"}
    axes.annotate(label, (luts, cycles), **offset, va="center", color=colour, fontsize=9)


def timeline(run: Json, path: Path) -> None:
    """A lane for each stage, filled as high as the stage is busy."""
    lanes, cycles = run["timeline"], run["keys"]["attempt"]
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    axes = figure.subplots()
    for lane, parts in enumerate(lanes.values()):
        edges = [cycles * k / len(parts) for k in range(len(parts) + 1)]
        tops = [lane + 0.4 - 0.8 * part for part in parts]
        axes.stairs(tops, edges, baseline=lane + 0.4, fill=True, color=OURS)
    axes.set_yticks(range(len(lanes)), [name.replace("_", " ") for name in lanes])
    axes.set(xlim=(0, cycles), ylim=(len(lanes) - 0.5, -0.5), xlabel="Cycles")
    axes.set_title(f"One successful attempt: {run['params']}, profile {profile_name(run)}")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    save(figure, path)


def save(figure: Figure, path: Path) -> None:
    """The same figures give the same bytes."""
    with matplotlib.rc_context({"svg.hashsalt": "litepqc", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
