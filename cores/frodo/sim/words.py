"""Conversions between a matrix, as the list of its entries row by row, and the cores' words."""

from collections.abc import Iterable, Sequence

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.frodo.profiles import Tile


def as_words(entries: Iterable[int], lanes: int) -> list[int]:
    return cut(joined((int(entry) % 2**16 for entry in entries), 2), 2 * lanes)


def as_entries(words: Iterable[int], lanes: int) -> list[int]:
    return cut(joined(words, 2 * lanes), 2)


def _tile_order(n: int, tile: Tile) -> list[int]:
    """The place in A of each entry of its tiles."""
    corners = (n * i + j for i in range(0, n, tile.rows) for j in range(0, n, tile.lanes))
    return [at + n * r + k for at in corners for r in range(tile.rows) for k in range(tile.lanes)]


def as_tiles(a: Sequence[int], n: int, tile: Tile) -> list[int]:
    return as_words((a[place] for place in _tile_order(n, tile)), tile.rows * tile.lanes)


def untiled(tiles: Iterable[int], n: int, tile: Tile) -> list[int]:
    entries = as_entries(tiles, tile.rows * tile.lanes)
    return [entry for _, entry in sorted(zip(_tile_order(n, tile), entries, strict=True))]
