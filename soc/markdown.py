"""Pieces of generated pages."""

from collections.abc import Iterable, Sequence


def markdown_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], labels: int | None = None
) -> str:
    """If only the first columns are `labels`, the others are figures, and are set to the right."""
    rule = ["---" if labels is None or k < labels else "---:" for k in range(len(header))]
    lines = [header, rule, *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def bit_range(offset: int, size: int) -> str:
    return f"{offset + size - 1}:{offset}" if size > 1 else str(offset)
