"""The public matrix, from its seed."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import Buffer, Gearbox, delayed, fires, forward, increment
from litepqc.cores.hashes.sponge import RATE_128
from litepqc.cores.mlkem import seeds
from litepqc.cores.mlkem.params import COEFFICIENT_BITS, N, Q
from litepqc.cores.mlkem.polynomials import RING, octets, polynomials

USUAL_BLOCKS = 3
"""They are too few for one entry in 120."""
_RESTART_CYCLES = 4


class Matrix(wiring.Component):
    """Has a sponge expand a seed into `rank` by `rank` transforms, and keeps them until wanted.

    An entry is the first N numbers below q in its hash. The core tries a word of numbers at a
    time, to the end of the usual blocks, and only then offers the entry. If they were too
    few, it begins that entry again with one block more. So its time shows only how many blocks
    each entry needs. The matrix is public, and its RAMs are persistent.

    Ports:
        i: The seed.
        job: Whether to give the transpose. There is one job between two resets.
        restart, seeds, words: To and from the sponge, which may heed `restart` a cycle late.
        o: The entries, row by row.
        busy: High until the sponge is no longer needed.
    """

    i: stream.Interface
    job: stream.Interface
    restart: Signal
    seeds: stream.Interface
    words: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, rank: int, lanes: int) -> None:
        self.rank, self.lanes, self._column_bits = rank, lanes, ceil_log2(rank)
        super().__init__(
            {
                "i": In(octets(lanes)),
                "job": In(stream.Signature(1)),
                "restart": Out(1),
                "seeds": Out(stream.Signature(seeds.layout(lanes))),
                "words": In(octets(lanes)),
                "o": Out(polynomials(lanes)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, low, order = Module(), self._column_bits, self.seeds.payload
        end = self.rank << low  # An entry's number is its row above its column.
        asked, made = Signal(range(end + 1)), Signal(range(end + 1))
        transposed, extra = Signal(), Signal(range(seeds.MOST_BLOCKS - USUAL_BLOCKS + 1))
        restarting = Signal(_RESTART_CYCLES)
        row, column = asked[low:], asked[:low]
        indices = Mux(transposed, row, column), Mux(transposed, column, row)
        m.d.comb += [
            self.job.ready.eq(1),
            self.seeds.valid.eq(self.busy & (asked != end) & ~restarting[0]),
            order.seeds.eq(seeds.message(m, self.i, *indices)),
            order.shake128.eq(1),
            order.blocks.eq(USUAL_BLOCKS - 1 + Mux(asked == made, extra, 0)),
            order.tail.eq(RATE_128 // (8 * self.lanes)),
        ]
        with m.If(made == end):
            m.d.sync += self.busy.eq(0)
        with m.If(self.job.valid):
            m.d.sync += [transposed.eq(self.job.payload), self.busy.eq(1)]
        with m.If(fires(self.seeds)):
            m.d.sync += asked.eq(self._following(asked))

        words = N // self.lanes
        depth = (end - 2**low + self.rank) * words
        banks = [ram(COEFFICIENT_BITS, depth, persistent=True) for _ in range(self.lanes)]
        for k, bank in enumerate(banks):
            m.submodules[f"bank_{k}"] = bank
        sampler = Module()
        m.submodules.sampler = ResetInserter(restarting[0])(sampler)
        numbers, valid, closing = self._numbers(sampler, USUAL_BLOCKS + extra)
        closed, is_whole = self._keep(sampler, numbers, valid, closing, banks, made)

        m.d.sync += [restarting.eq(restarting[1:]), self.restart.eq(0)]
        with m.If(closed & is_whole):
            m.d.sync += [made.eq(self._following(made)), extra.eq(0)]
        with m.Elif(closed):
            m.d.sync += [restarting.eq(-1), self.restart.eq(1), extra.eq(extra + 1)]
        with m.If(restarting[0]):
            m.d.sync += asked.eq(made)
        self._give(m, banks, made)
        return m

    def _following(self, entry: Value) -> Value:
        low = self._column_bits
        return Mux(entry[:low] == self.rank - 1, entry[low:] + 1 << low, entry + 1)

    def _numbers(self, m: Module, blocks: Value) -> tuple[list[Value], Value, Value]:
        """The hash's next few, whether they are valid, and a pulse after an entry's last."""
        count, closing = self.lanes, Signal()
        m.submodules.into = into = Buffer(8 * self.lanes)
        m.submodules.gearbox = gearbox = Gearbox(8 * self.lanes, COEFFICIENT_BITS * count)
        forward(m, self.words, into.i)
        forward(m, into.o, gearbox.i)
        steps = RATE_128 // len(gearbox.o.payload)
        step, block = Signal(range(steps)), Signal(range(1, seeds.MOST_BLOCKS + 1), init=1)
        m.d.comb += gearbox.o.ready.eq(~closing)
        m.d.sync += closing.eq(0)
        with m.If(fires(gearbox.o)), m.If(increment(m, step, steps)):
            m.d.sync += block.eq(block + 1)
            with m.If(block == blocks):
                m.d.sync += [block.eq(1), closing.eq(1)]
        numbers = [gearbox.o.payload.word_select(k, COEFFICIENT_BITS) for k in range(count)]
        return numbers, fires(gearbox.o), closing

    def _keep(
        self,
        m: Module,
        numbers: list[Value],
        valid: Value,
        closing: Value,
        banks: list[Any],
        entry: Value,
    ) -> tuple[Value, Value]:
        """Deals the `numbers` below q to the `banks` in turn, until each has its share.

        Returns a pulse after `closing`, and whether the last bank has its share by then.
        """
        accepted = delayed(m, Cat(valid & (number < Q) for number in numbers), reset=True)
        turn = Signal(range(self.lanes))
        earlier = (sum(accepted[:k], Const(0, len(turn))) for k in range(len(numbers) + 1))
        places = [(turn + delayed(m, count[: len(turn)]))[: len(turn)] for count in earlier]
        m.d.sync += turn.eq(Mux(delayed(m, closing, 2, reset=True), 0, places.pop()))
        accepted = delayed(m, accepted, reset=True)
        waited = [delayed(m, number, 3) for number in numbers]
        closed = delayed(m, closing, 4, reset=True)

        full = Signal(len(banks))
        for k, bank in enumerate(banks):
            chosen = Cat(accepted[j] & (place == k) for j, place in enumerate(places))
            chosen, write = delayed(m, chosen, reset=True), bank.write_port()
            word = Signal(range(N // self.lanes))
            m.d.sync += write.data.eq(any_of(Mux(chosen[j], x, 0) for j, x in enumerate(waited)))
            m.d.comb += write.en.eq(delayed(m, chosen.any(), reset=True) & ~full[k])
            m.d.comb += write.addr.eq(Cat(word, entry))
            with m.If(write.en):
                m.d.sync += full[k].eq(increment(m, word, N // self.lanes))
        with m.If(closed):
            m.d.sync += full.eq(0)
        return closed, full[-1]

    def _give(self, m: Module, banks: list[Any], made: Value) -> None:
        m.submodules.out_of = out_of = Buffer(RING.word(self.lanes))
        forward(m, out_of.o, self.o)
        entry, word = Signal(len(made)), Signal(range(N // self.lanes))
        for bank, lane in zip(banks, out_of.i.payload, strict=True):
            read = bank.read_port()
            m.d.comb += [read.en.eq(out_of.i.ready), read.addr.eq(Cat(word, entry))]
            m.d.comb += lane.eq(read.data)
        with m.If(out_of.i.ready):
            m.d.sync += out_of.i.valid.eq(entry != made)
            with m.If(entry != made), m.If(increment(m, word, N // self.lanes)):
                m.d.sync += entry.eq(self._following(entry))


class LoneMatrix(wiring.Component):
    """A `Matrix` with a sponge of its own."""

    i: stream.Interface
    job: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, rank: int, lanes: int) -> None:
        self._matrix, self._sponge = Matrix(rank, lanes), seeds.sponge_for(lanes, absorbs=False)
        self.longest_pause = 16 * N // lanes
        members = self._matrix.signature.members
        super().__init__({name: members[name] for name in ("i", "job", "o", "busy")})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.matrix, m.submodules.sponge = matrix, sponge = self._matrix, self._sponge
        forward(m, self.i, matrix.i)
        forward(m, self.job, matrix.job)
        forward(m, matrix.o, self.o)
        forward(m, matrix.seeds, sponge.seeds)
        forward(m, sponge.o, matrix.words)
        m.d.comb += [sponge.restart.eq(matrix.restart), self.busy.eq(matrix.busy)]
        return m
