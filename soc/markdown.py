"""Pieces of generated pages."""

from collections.abc import Iterable, Sequence


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def bit_range(offset: int, size: int) -> str:
    return f"{offset + size - 1}:{offset}" if size > 1 else str(offset)
