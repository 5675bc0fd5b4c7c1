"""Draws the waveform in docs/guides/simulate.md, from the VCD and GTKWave files of its example."""

import io
import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any, cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from vcd.reader import TokenKind, tokenize

from litepqc.cores.mceliece import sim
from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece import blocks
from litepqc.sw.figures.plots import OURS, save

CHANGES = (TokenKind.CHANGE_SCALAR, TokenKind.CHANGE_VECTOR, TokenKind.CHANGE_STRING)


def samples(path: Path) -> dict[str, list[Any]]:
    """The values that each variable has at the rising edges of `clk`, by its name in GTKWave."""
    scope, codes, now, settled, edges = [], {}, {}, {}, []
    # pyvcd's reader takes no name that begins with a dollar sign, as some of Amaranth's do.
    with io.BytesIO(re.sub(rb"(\$var \S+ \d+ \S+ )\$", rb"\1_", path.read_bytes())) as file:
        for token in tokenize(file):
            if token.kind is TokenKind.SCOPE:
                scope.append(token.scope.ident)
            elif token.kind is TokenKind.UPSCOPE:
                scope.pop()
            elif token.kind is TokenKind.VAR:
                bits = f"[{token.var.size - 1}:0]" if token.var.size > 1 else ""
                codes[".".join([*scope, token.var.reference]) + bits] = token.var.id_code
            elif token.kind is TokenKind.CHANGE_TIME:
                settled = dict(now)
            elif token.kind in CHANGES:
                code, value = cast("tuple[str, Any]", token.data)
                now[code] = int(value) if token.kind is TokenKind.CHANGE_SCALAR else value
                if code == codes["bench.top.clk"] and now[code]:
                    edges.append(settled)
    return {name: [edge[code] for edge in edges] for name, code in codes.items()}


def laid_out(path: Path) -> list[str]:
    """The variables that the GTKWave file beside a waveform shows."""
    lines = path.with_suffix(".gtkw").read_text().splitlines()
    return [line for line in lines if line.startswith("bench.")]


def draw(folder: Path, path: Path) -> None:
    vcd = folder / "locator.vcd"
    field = Field.of_degree(6)
    sim.berlekamp_massey(field, blocks.syndrome(field, [2, 1], [5, 9]), lanes=2).run(vcd=vcd)
    found, names = samples(vcd), [name for name in laid_out(vcd) if not name.endswith("rst")]
    cycles = len(found["bench.top.clk"])
    figure = Figure(figsize=(10, 0.6 + 0.33 * len(names)), layout="constrained")
    axes = figure.subplots()
    for lane, name in enumerate(names):
        values = [1, 0] * cycles if name.endswith("clk") else found[name]
        if name.endswith(("]", "state")):
            _bus(axes, lane, values)
        else:
            times = [k * cycles / len(values) for k in range(len(values) + 1)]
            levels = [lane + 0.3 - 0.6 * value for value in values]
            axes.stairs(levels, times, baseline=None, color=OURS)
    axes.set_yticks(range(len(names)), [name.rpartition(".")[2] for name in names])
    axes.set(xlim=(0, cycles), ylim=(len(names) - 0.4, -0.6), xticks=range(cycles), xlabel="Cycle")
    axes.grid(axis="x", alpha=0.3)
    save(figure, path)


def _bus(axes: Axes, lane: int, values: Iterable[int | str]) -> None:
    start = 0
    for value, run in groupby(values):
        end = start + len(list(run))
        corners = [start, start + 0.1, end - 0.1, end, end - 0.1, start + 0.1]
        heights = [lane + rise for rise in (0, 0.3, 0.3, 0, -0.3, -0.3)]
        axes.fill(corners, heights, facecolor="white", edgecolor=OURS, zorder=2)
        label = f"{value:02x}" if isinstance(value, int) else value.partition("/")[0]
        axes.text((start + end) / 2, lane, label, ha="center", va="center", fontsize=7)
        start = end
