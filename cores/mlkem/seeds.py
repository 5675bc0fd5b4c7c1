"""What the cores that have a sponge expand a seed have in common."""

from amaranth import Cat, Const, Module, Value
from amaranth.lib import data, stream

from litepqc.cores.common.streams import Pack, forward
from litepqc.cores.hashes.shake import SUFFIX
from litepqc.cores.hashes.sponge import Sponge, seeds_layout
from litepqc.cores.mlkem.params import SEED_BYTES

MOST_BLOCKS = 6
"""For an entry of the matrix. The standard lets an implementation give up after five."""
_SEED_BYTES = SEED_BYTES + 3


def sponge_for(lanes: int, *, absorbs: bool = True) -> Sponge:
    return Sponge(8 * lanes, seed_bytes=_SEED_BYTES, most_blocks=MOST_BLOCKS, absorbs=absorbs)


def layout(lanes: int) -> data.StructLayout:
    """That of its port `seeds`."""
    return seeds_layout(8 * lanes, 1, _SEED_BYTES, MOST_BLOCKS)


def message(m: Module, words: stream.Interface, *octets: Value) -> Value:
    """The seed that has come from `words`, and then some `octets` and the suffix."""
    width = len(words.payload)
    m.submodules.seed = seed = Pack(width, 8 * SEED_BYTES // width)
    forward(m, words, seed.i)
    m.d.comb += seed.o.ready.eq(1)
    padded = (Cat(each, Const(0, 8))[:8] for each in octets)
    return Cat(seed.o.payload, *padded, Const(SUFFIX, 8))
