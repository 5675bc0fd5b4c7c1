"""The two matrices of the loaded secret key."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.shelf import Shelf
from litepqc.cores.common.streams import forward
from litepqc.cores.frodo.params import SECRET_BITS, SIDE, Lattice
from litepqc.cores.frodo.profiles import Tile
from litepqc.cores.frodo.sampler import narrowed, widened


class LoadedKey(wiring.Component):
    """Keeps the public key's packed matrix and the transposed S, each on a persistent `Shelf`.

    Words are as in the standard's secret key, but only five bits of each entry of S are kept.

    Ports:
        rewind: A pulse that begins a reading of both.
    """

    public_i: stream.Interface
    secret_i: stream.Interface
    rewind: Signal
    public_o: stream.Interface
    secret_o: stream.Interface

    def __init__(self, lattice: Lattice, tile: Tile) -> None:
        self.lattice, self.tile, words = lattice, tile, stream.Signature(tile.word_bits)
        super().__init__(
            {
                "public_i": In(words),
                "secret_i": In(words),
                "rewind": In(1),
                "public_o": Out(words),
                "secret_o": Out(words),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, n, width, lanes = Module(), self.lattice.n, self.tile.word_bits, self.tile.lanes
        packed_words = 8 * self.lattice.packed_bytes(n) // width
        m.submodules.public = public = Shelf(width, packed_words, persistent=True)
        m.submodules.secret = secret = Shelf(
            SECRET_BITS * lanes, SIDE * n // lanes, persistent=True
        )
        forward(m, self.public_i, public.i)
        forward(m, public.o, self.public_o)
        forward(m, self.secret_i, secret.i)
        forward(m, secret.o, self.secret_o)
        m.d.comb += [
            secret.i.payload.eq(narrowed(self.secret_i.payload)),
            self.secret_o.payload.eq(widened(secret.o.payload)),
            *(shelf.rewind.eq(self.rewind) for shelf in (public, secret)),
        ]
        return m
