"""Streams of tiles: the same few columns of several rows."""

from amaranth import Cat, Module
from amaranth.lib import data, stream

from litepqc.cores.common.streams import Unpack, forward
from litepqc.cores.frodo.params import SIDE
from litepqc.cores.frodo.profiles import Tile


def tile_stream(tile: Tile) -> stream.Signature:
    """A word for each row."""
    return stream.Signature(data.ArrayLayout(tile.word_bits, tile.rows))


def cut_into_tiles(m: Module, rows: stream.Interface, tile: Tile) -> stream.Interface:
    """The tiles of `rows`, each of whose payloads has eight entries of one row after another."""
    across = SIDE // tile.lanes
    m.submodules += (unpack := Unpack(tile.rows * tile.word_bits, across))
    places = (across * row + column for column in range(across) for row in range(tile.rows))
    forward(m, rows, unpack.i)
    m.d.comb += unpack.i.payload.eq(
        Cat(rows.payload.word_select(k, tile.word_bits) for k in places)
    )
    return unpack.o
