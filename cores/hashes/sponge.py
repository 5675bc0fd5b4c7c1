"""SHAKE and SHA-3 at the full pace of a round a cycle."""

from collections.abc import Sequence

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires, increment
from litepqc.cores.hashes.keccak import IOTA, LANE_BITS, LANES, ROUNDS, round_of
from litepqc.cores.hashes.shake import SUFFIX

RATE_128, RATE_256 = 21 * LANE_BITS, 17 * LANE_BITS
"""In bits."""
_RATE_512 = 9 * LANE_BITS
_SHA3_SUFFIX = 0x06


class Hash(enum.Enum, shape=2):
    SHAKE256, SHAKE128, SHA3_256, SHA3_512 = range(4)


def seeds_layout(width: int, cores: int, seed_bytes: int, most_blocks: int) -> data.StructLayout:
    """That of the port `seeds` of a `Sponge`."""
    run = {"blocks": range(most_blocks), "tail": range(RATE_128 // width + 1)}
    return data.StructLayout(
        {"seeds": data.ArrayLayout(8 * seed_bytes, cores), "shake128": 1, **run}
    )


def run_of(words: int, block_words: int) -> tuple[int, int]:
    """The `blocks` and the `tail` with which seeds give so many `words`."""
    blocks, rest = divmod(words - 1, block_words)
    return blocks, rest + 1


class Sponge(wiring.Component):
    """Keccak states that permute in step, each beside a shift register that holds one block.

    So words of `width` bits move while the states are permuted: a block takes 24 cycles, or one for
    each of its words if that is more. Absorbing takes one more. All `cores` can expand a seed, and
    the first `absorbs` messages too. Timing depends only on lengths.

    Ports:
        restart: A pulse, at any time, that begins a new message with the next cycle's word.
        kind: The message's hash, from that pulse on.
        i: The message. Its `last` word is not full, and has the `suffix` after its last byte.
        seeds: In place of a message, one of `seed_bytes` with its suffix for each core, and whether
            they are for `shake128` or SHAKE256. They give so many whole `blocks`, and then a `tail`
            of words. More seeds of that hash may follow with no restart, and lose only a cycle.
        o: A word of output from each core. After a message, it has no end.
    """

    restart: Signal
    kind: Signal
    i: stream.Interface
    seeds: stream.Interface
    o: stream.Interface

    def __init__(
        self,
        width: int,
        cores: int = 1,
        *,
        seed_bytes: int = 0,
        most_blocks: int = 1,
        absorbs: bool = True,
    ) -> None:
        if width not in (16, 32, 64):
            raise ValueError(f"a word must have 16, 32 or 64 bits, not {width}")
        self.width, self.cores, self.seed_bytes, self.absorbs = width, cores, seed_bytes, absorbs
        super().__init__(
            {
                "restart": In(1),
                "kind": In(Hash),
                "i": In(stream.Signature(data.StructLayout({"data": width, "last": 1}))),
                "seeds": In(stream.Signature(seeds_layout(width, cores, seed_bytes, most_blocks))),
                "o": Out(stream.Signature(data.ArrayLayout(width, cores))),
            }
        )
        # Each of these has thousands of loads, so it is a register, and the states and blocks do
        # as the sequencer has decided a cycle before.
        self._loading = Signal(init=1, name="loading")
        self._permuting = Signal(name="permuting")
        self._absorbing = Signal(name="absorbing")
        self._copying = Signal(init=1, name="copying")
        self._shifting = Signal(name="shifting")
        self._constant = Signal(LANE_BITS, name="round_constant")
        self._entering = Signal(width, name="entering")
        self._wide = Signal(name="wide")  # The rate is SHAKE128's.
        self._seeded = Signal(name="seeded")  # The states are loaded with seeds, and not zeros.

    @property
    def suffix(self) -> Value:
        """The bits that mark a message of the `kind`, and the first bit of the padding."""
        return Mux(Value.cast(self.kind)[1], _SHA3_SUFFIX, SUFFIX)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._sequence(m)
        for core in range(self.cores):
            self._add_core(m, core)
        return m

    def _sequence(self, m: Module) -> None:
        """`words` counts those that the block has yet to take, or to give."""
        long, short = RATE_128 // self.width, RATE_256 // self.width
        order, words = self.seeds.payload, Signal(range(long + 1), init=short)
        blocks, tail = Signal.like(order.blocks), Signal.like(order.tail)
        block_words = Mux(self._wide, long, short)
        closed, squeezing, expanding = Signal(), Signal(), Signal()
        begin, busy = Signal(), Signal()
        m.d.sync += [
            strobe.eq(0)
            for strobe in (self._loading, self._absorbing, self._copying, self._shifting)
        ]

        round_ = Signal(range(ROUNDS))
        m.d.sync += self._permuting.eq(begin | busy)
        m.d.sync += self._constant.eq(Array(Const(c, LANE_BITS) for c in IOTA)[round_])
        with m.If(begin | busy):
            m.d.sync += busy.eq(~increment(m, round_, ROUNDS))

        with m.If(~squeezing):
            # SHA3-512's block is SHAKE256's, with zeros beyond its own rate.
            unused = Mux(self.kind == Hash.SHA3_512, short - _RATE_512 // self.width, 0)
            padding = (words == unused + 1) & (closed | self.i.payload.last)
            m.d.comb += self.i.ready.eq((words > unused) & ~closed)
            m.d.sync += self._entering.eq(
                Mux(fires(self.i), self.i.payload.data, 0) | padding << self.width - 1
            )
            with m.If(words.any() & (self.i.valid | ~self.i.ready)):
                m.d.sync += [self._shifting.eq(1), words.eq(words - 1)]
                m.d.sync += closed.eq(closed | self.i.ready & self.i.payload.last)
            with m.If(~words.any() & ~busy):
                m.d.sync += [self._absorbing.eq(1), busy.eq(1), squeezing.eq(closed)]
                m.d.sync += words.eq(Mux(closed, 0, block_words))

        with m.Else():
            m.d.sync += self._entering.eq(0)
            with m.If(fires(self.o)):
                m.d.sync += [self._shifting.eq(1), words.eq(words - 1), self.o.valid.eq(words != 1)]

        # The states go to the blocks as the last word leaves, and are at once at work again.
        spent = Signal(init=1)  # They hold nothing that is wanted.
        emptied = ~self.o.valid | self.o.ready & (words == 1)
        copies = squeezing & ~busy & ~spent & emptied
        ends_run = expanding & ~blocks.any()
        with m.If(self._absorbing):
            m.d.sync += spent.eq(0)
        with m.If(copies):
            m.d.comb += begin.eq(~ends_run)
            m.d.sync += [self._copying.eq(1), self.o.valid.eq(1), spent.eq(ends_run)]
            m.d.sync += [words.eq(Mux(ends_run, tail, block_words)), blocks.eq(blocks - 1)]

        # The seeds stay on their port until the states have them.
        m.d.comb += self.seeds.ready.eq(self._seeded)
        m.d.sync += self._seeded.eq(0)
        if self.seed_bytes:
            with m.If(self.seeds.valid & (spent | copies & ends_run)):
                m.d.sync += [self._loading.eq(1), self._seeded.eq(1)]
                m.d.sync += [self._wide.eq(order.shake128), blocks.eq(order.blocks)]
                m.d.sync += tail.eq(order.tail)
                m.d.sync += [busy.eq(1), spent.eq(0), squeezing.eq(1), expanding.eq(1)]

        with m.If(self.restart):
            is_wide = self.kind == Hash.SHAKE128
            flags = (busy, closed, squeezing, expanding, self._seeded, self._absorbing)
            m.d.sync += [each.eq(0) for each in (round_, self.o.valid, *flags)]
            m.d.sync += [self._loading.eq(1), spent.eq(1), self._wide.eq(is_wide)]
            m.d.sync += words.eq(Mux(is_wide, long, short))

    def _add_core(self, m: Module, core: int) -> None:
        width, names = self.width, (f"lane_{core}_{k}" for k in range(LANES))
        state = [Signal(LANE_BITS, name=name, reset_less=True) for name in names]
        block = Signal(RATE_128, name=f"block_{core}", reset_less=True)
        end = Mux(self._wide, *(Const(1 << k - 1, LANES * LANE_BITS) for k in (RATE_128, RATE_256)))
        fresh = Signal(len(end), name=f"fresh_{core}")
        m.d.comb += fresh.eq(Mux(self._seeded, self.seeds.payload.seeds[core] | end, 0))

        after = round_of(m, state, self._constant)
        with m.If(self._loading):
            m.d.sync += [lane.eq(fresh.word_select(k, LANE_BITS)) for k, lane in enumerate(state)]
        with m.Elif(self._permuting):
            m.d.sync += [lane.eq(new) for lane, new in zip(state, after, strict=True)]
        shifted = block[width:]
        if core == 0 and self.absorbs:
            with m.Elif(self._absorbing):
                self._absorb(m, state, block)
            low = Mux(self._wide, block[RATE_256 : RATE_256 + width], self._entering)
            shifted = Cat(block[width:RATE_256], low, block[RATE_256 + width :], self._entering)

        with m.If(self._copying):
            m.d.sync += block.eq(Cat(state[: RATE_128 // LANE_BITS]))
        with m.Elif(self._shifting):
            m.d.sync += block.eq(shifted)
        next_word = Mux(self._shifting, block[width : 2 * width], block[:width])
        m.d.comb += self.o.payload[core].eq(Mux(self._copying, state[0][:width], next_word))

    def _absorb(self, m: Module, state: Sequence[Signal], block: Value) -> None:
        for k in range(RATE_128 // LANE_BITS):
            with m.If(self._wide | (k < RATE_256 // LANE_BITS)):
                m.d.sync += state[k].eq(state[k] ^ block.word_select(k, LANE_BITS))
