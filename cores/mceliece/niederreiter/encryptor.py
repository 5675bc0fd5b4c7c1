"""Encode: the syndrome C = (I | T)·e of an error vector under a public key T."""

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bit_ram import BitRam
from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.streams import Pack, fires, increment
from litepqc.cores.mceliece.params import Code

GROUP = 16
"""Products that are summed in the first pipeline stage."""


class Encryptor(wiring.Component):
    """Takes a position every two cycles, and then a word of the public key in every cycle.

    The key is never stored. e is kept as its *head*, the mt bits that meet I, and its *tail*, which
    meets T. A row's end waits while a byte is on offer at `o`. After the last byte, and after
    reset, e is wiped in a cycle for each word of a row or each byte of C, whichever is more.

    Ports:
        error: The t positions of e. Those from n up are ignored.
        public: The mt rows of T, each in whole words. What follows a row's last byte is ignored.
        o: The `code.syndrome_bytes` of C.
        bad_padding: Whether any row had a padding bit set in its last byte. Valid from the offer
            of the last byte of C until the next `error` word.
    """

    error: stream.Interface
    public: stream.Interface
    o: stream.Interface
    bad_padding: Signal

    def __init__(self, code: Code, width: int) -> None:
        if width < 8 or width.bit_count() != 1:
            raise ValueError(f"the width must be a power of two from 8 up, not {width}")
        self.code, self.width = code, width
        self.longest_pause = max(code.syndrome_bytes, code.row_bytes) + 8
        super().__init__(
            {
                "error": In(stream.Signature(code.m)),
                "public": In(stream.Signature(width)),
                "o": Out(stream.Signature(8)),
                "bad_padding": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        code = self.code
        m.submodules.head = head = BitRam(8, code.syndrome_bytes)
        m.submodules.tail = tail = BitRam(self.width, ceil_div(code.k, self.width))
        m.submodules.pack = pack = Pack(1, 8)
        self._mark_errors(m, head, tail)

        # Both parts of e are read one word ahead of their use.
        word, byte = Signal(range(tail.depth)), Signal(range(head.depth))
        m.d.comb += [tail.read.payload.eq(word), head.read.payload.eq(byte)]
        last_word, last_byte = Signal(), Signal()
        with m.If(tail.read.valid):
            m.d.sync += last_word.eq(increment(m, word, tail.depth))
        with m.If(head.read.valid):
            m.d.sync += last_byte.eq(increment(m, byte, head.depth))
        m.d.comb += [
            tail.read.valid.eq(fires(self.public)),
            head.read.valid.eq(fires(self.o)),
            self.o.valid.eq(pack.o.valid),
            self.o.payload.eq(pack.o.payload ^ head.word),
            pack.o.ready.eq(self.o.ready),
        ]

        row_ends, advance = self._sum_rows(m, tail.word, last_word, pack)
        self._check_padding(m, last_word)

        wipes = max(head.depth, tail.depth)
        wiped, taken = Signal(range(wipes)), Signal(range(code.t))
        row = Signal(range(8 * code.syndrome_bytes))
        m.d.comb += [head.wipe.payload.eq(wiped), tail.wipe.payload.eq(wiped)]
        with m.FSM():
            with m.State("WIPE"):
                m.d.comb += [head.wipe.valid.eq(1), tail.wipe.valid.eq(1)]
                m.d.sync += [word.eq(0), byte.eq(0), row.eq(0)]
                with m.If(increment(m, wiped, wipes)):
                    m.next = "ERRORS"
            with m.State("ERRORS"):
                m.d.comb += self.error.ready.eq(tail.mark.ready)
                with m.If(fires(self.error)):
                    with m.If(increment(m, taken, code.t)):
                        m.next = "READ_AHEAD"
            with m.State("READ_AHEAD"):
                with m.If(tail.mark.ready):
                    m.d.comb += [head.read.valid.eq(1), tail.read.valid.eq(1)]
                    m.next = "ROWS"
            with m.State("ROWS"):
                m.d.comb += self.public.ready.eq(advance)
                with m.If(fires(self.public) & last_word):
                    m.d.sync += row.eq(row + 1)
                    with m.If(row == code.mt - 1):
                        m.next = "FINISH"
            with m.State("FINISH"):
                with m.If(advance & row[:3].any()):  # Empty rows fill the last byte.
                    m.d.sync += [row_ends.eq(1), row.eq(row + 1)]
                with m.If(fires(self.o) & last_byte):
                    m.next = "WIPE"
        return m

    def _mark_errors(self, m: Module, head: BitRam, tail: BitRam) -> None:
        """Each position goes to both parts, so that timing does not show where it lies."""
        position, mt = self.error.payload, self.code.mt
        m.d.comb += [
            head.mark.valid.eq(fires(self.error)),
            head.mark.payload.index.eq(position),
            head.mark.payload.enable.eq(position < mt),
            tail.mark.valid.eq(fires(self.error)),
            tail.mark.payload.index.eq(position - mt),
            tail.mark.payload.enable.eq((position >= mt) & (position < self.code.n)),
        ]

    def _sum_rows(
        self, m: Module, errors: Signal, last_word: Signal, pack: Pack
    ) -> tuple[Signal, Signal]:
        """Gives `pack` the product of each row with the tail, in two pipeline stages.

        Returns the register that says that a row ends between them, and whether they advance.
        """
        products = Signal(self.width)
        sums = Signal(ceil_div(self.width, GROUP))
        parity, row_ends, advance = Signal(), Signal(), Signal()
        m.d.comb += [
            products.eq(self.public.payload & errors),
            advance.eq(~(row_ends & pack.o.valid)),
            pack.i.valid.eq(row_ends & advance),
            pack.i.payload.eq(parity ^ sums.xor()),
        ]
        with m.If(advance):
            m.d.sync += [parity.eq(pack.i.payload & ~row_ends), sums.eq(0), row_ends.eq(0)]
        with m.If(fires(self.public)):
            groups = (products[start : start + GROUP] for start in range(0, self.width, GROUP))
            m.d.sync += [sums.eq(Cat(group.xor() for group in groups)), row_ends.eq(last_word)]
        return row_ends, advance

    def _check_padding(self, m: Module, last_word: Signal) -> None:
        padding = self.public.payload.bit_select(self.code.k % self.width, -self.code.k % 8)
        with m.If(fires(self.error)):
            m.d.sync += self.bad_padding.eq(0)
        with m.If(fires(self.public) & last_word & padding.any()):
            m.d.sync += self.bad_padding.eq(1)
