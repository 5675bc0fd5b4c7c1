"""Tables of figures, for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def text_table(header: Sequence[str], rows: Iterable[Sequence[object]], *notes: str) -> str:
    cells = [header, *([f"  {label}", *map(cell, figures)] for label, *figures in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = ["  ".join([label.ljust(first), *map(str.rjust, row, widths)]) for label, *row in cells]
    return "\n".join([*lines, *map(as_note, notes)])


def as_note(text: str) -> str:
    return textwrap.fill(text, 80, initial_indent="  ", subsequent_indent="    ")
