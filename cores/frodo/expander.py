"""The public matrix A, which is made as it is used and never stored."""

from amaranth import Cat, Const, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.streams import Buffer, Pack, fires, forward, gate, increment
from litepqc.cores.frodo.params import SEED_A_BYTES, SIDE, Lattice
from litepqc.cores.frodo.profiles import Tile
from litepqc.cores.frodo.tiles import cut_into_tiles, tile_stream
from litepqc.cores.hashes.aes import BLOCK_BITS, Aes
from litepqc.cores.hashes.shake import SUFFIX
from litepqc.cores.hashes.sponge import RATE_128, Sponge, run_of, seeds_layout

_ROW_SEED_BYTES = 2 + SEED_A_BYTES + 1


def sponge_for(lattice: Lattice, tile: Tile) -> Sponge:
    """One that can hash, and for a SHAKE set can also serve a `ShakeExpander`."""
    if lattice.aes:
        return Sponge(tile.word_bits)
    blocks = _run(lattice, tile)[0] + 1
    return Sponge(tile.word_bits, tile.rows, seed_bytes=_ROW_SEED_BYTES, most_blocks=blocks)


def _run(lattice: Lattice, tile: Tile) -> tuple[int, int]:
    return run_of(lattice.n // tile.lanes, RATE_128 // tile.word_bits)


class ShakeExpander(wiring.Component):
    """Gives a sponge the seeds of A's rows. The sponge's output is then A, a tile at a time.

    Ports:
        i: The bytes of seedA.
        seeds: For the sponge.
    """

    i: stream.Interface
    seeds: stream.Interface

    def __init__(self, lattice: Lattice, tile: Tile) -> None:
        self.n, self.rows, self.run = lattice.n, tile.rows, _run(lattice, tile)
        layout = seeds_layout(tile.word_bits, tile.rows, _ROW_SEED_BYTES, self.run[0] + 1)
        seeds = stream.Signature(layout)
        super().__init__({"i": In(stream.Signature(8)), "seeds": Out(seeds)})

    def elaborate(self, platform: object) -> Module:
        m, group = Module(), Signal(range(self.n // self.rows))
        m.submodules.seed = seed = Pack(8, SEED_A_BYTES)
        forward(m, self.i, seed.i)
        order, (blocks, tail) = self.seeds.payload, self.run
        m.d.comb += [self.seeds.valid.eq(seed.o.valid), order.shake128.eq(1)]
        m.d.comb += [order.blocks.eq(blocks), order.tail.eq(tail)]
        for row, message in enumerate(order.seeds):
            m.d.comb += message[:16].eq(group << exact_log2(self.rows) | row)
            m.d.comb += message[16:].eq(Cat(seed.o.payload, Const(SUFFIX, 8)))
        with m.If(fires(self.seeds)):
            m.d.comb += seed.o.ready.eq(increment(m, group, self.n // self.rows))
        return m


class LoneShakeExpander(wiring.Component):
    """A `ShakeExpander` with a sponge of its own, and so with the ports of an `AesExpander`."""

    i: stream.Interface
    o: stream.Interface

    def __init__(self, lattice: Lattice, tile: Tile) -> None:
        self._seeder, self._sponge = ShakeExpander(lattice, tile), sponge_for(lattice, tile)
        self.longest_pause = 32
        super().__init__({"i": In(stream.Signature(8)), "o": Out(tile_stream(tile))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.seeder, m.submodules.sponge = self._seeder, self._sponge
        forward(m, self.i, self._seeder.i)
        forward(m, self._seeder.seeds, self._sponge.seeds)
        forward(m, self._sponge.o, self.o)
        return m


class AesExpander(wiring.Component):
    """Gives eight entries of A every 10 / `rounds` cycles, or as many as a tile a cycle allows.

    Ports:
        i: The bytes of seedA.
        o: The tiles, from left to right and then downwards.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, lattice: Lattice, tile: Tile, rounds: int) -> None:
        self.n, self.tile, self.rounds = lattice.n, tile, rounds
        self.longest_pause = 160
        super().__init__({"i": In(stream.Signature(8)), "o": Out(tile_stream(tile))})

    def elaborate(self, platform: object) -> Module:
        m, n, rows = Module(), self.n, self.tile.rows
        m.submodules.seed = seed = Pack(8, SEED_A_BYTES)
        m.submodules.aes = aes = Aes(self.rounds)
        m.submodules.blocks = blocks = Pack(BLOCK_BITS, rows)
        m.submodules.buffer = buffer = Buffer(BLOCK_BITS * rows)
        forward(m, self.i, seed.i)
        under_way = Signal(range(self.rounds + 2))
        m.d.sync += under_way.eq(under_way + fires(aes.i) - fires(aes.o))
        gate(m, seed.o, aes.key, ~aes.i.valid & (under_way == 0))  # The next seed may come early.
        forward(m, aes.o, blocks.i)
        forward(m, blocks.o, buffer.i)
        forward(m, cut_into_tiles(m, buffer.o, self.tile), self.o)

        row, block, group = (Signal(range(count)) for count in (rows, n // SIDE, n // rows))
        m.d.comb += aes.i.payload[:16].eq(Cat(row, group))
        m.d.comb += aes.i.payload[16:32].eq(block << exact_log2(SIDE))
        with m.If(fires(aes.key)):
            m.d.sync += aes.i.valid.eq(1)
        with m.If(fires(aes.i)), m.If(increment(m, row, rows)):
            with m.If(increment(m, block, n // SIDE)), m.If(increment(m, group, n // rows)):
                m.d.sync += aes.i.valid.eq(0)
        return m
