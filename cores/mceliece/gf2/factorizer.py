"""Finds the row operations that turn a panel of columns into unit vectors."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import xor
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import increment
from litepqc.cores.mceliece.field.gf import linear


class Token(enum.Enum, shape=3):
    """What a word in the `Basis` pipeline is."""

    NONE = 0
    PROBE = 1
    USED_ROW = 4
    FREE_ROW = 5
    PIVOT_ROW = 6


class Basis(wiring.Component):
    """A systolic pipeline that picks independent rows, and writes words as sums of them.

    Stage j keeps the first free row that reaches it with bit j set, and clears that bit from later
    words. A word's spent bits are reused to say which kept rows have been added to it, so once all
    stages are `held`, a word leaves as its own coordinates. A kept row leaves as `PIVOT_ROW`, with
    only its stage's bit set. The latency is `width` cycles.
    """

    i: data.View
    o: data.View
    held: Signal
    clear: Signal

    def __init__(self, width: int) -> None:
        self.width = width
        word = data.StructLayout({"bits": width, "token": Token})
        super().__init__({"i": In(word), "o": Out(word), "held": Out(width), "clear": In(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits, token = self.i.bits, self.i.token
        flags = [Signal(name=f"held_{j}") for j in range(self.width)]
        for j, held in enumerate(flags):
            kept = Signal(self.width, name=f"kept_{j}", reset_less=True)
            next_bits = Signal(self.width, name=f"bits_{j}", reset_less=True)
            next_token = Signal(Token, name=f"token_{j}")
            m.d.sync += [next_bits.eq(bits ^ Mux(bits[j], kept, 0)), next_token.eq(token)]
            with m.If(~held):
                m.d.sync += kept.eq(bits & ~(1 << j))
                with m.If(bits[j] & (token == Token.FREE_ROW)):
                    m.d.sync += [held.eq(1), next_bits.eq(1 << j), next_token.eq(Token.PIVOT_ROW)]
            with m.If(self.clear):
                m.d.sync += held.eq(0)
            bits, token = next_bits, next_token
        m.d.comb += [self.o.bits.eq(bits), self.o.token.eq(token), self.held.eq(Cat(flags))]
        return m


class Factorizer(wiring.Component):
    """Turns a panel of `rows` by `panel` bits into a record: pivot rows and coefficients.

    If each row gains the sum of the pivot rows that its coefficients name, the panel's columns
    become unit vectors. A row is a pivot only once in a matrix. The next panel may come in while
    `coefficients` go out, as long as no row overtakes its coefficients.

    Ports:
        i: The panel, a row at a time.
        first: High during a matrix's first panel, which lacks its `absent` lowest columns.
        free: Whether the row on `i` has not been a pivot yet.
        peek: While high, the rows on `i` are only there to be told apart by `free`.
        verdict: Whether there are enough pivots, `panel` cycles after the last row. If so:
        pivots: The pivot row of each column that is present.
        coefficients: A word for each row, from `panel` cycles after the last pivot.
    """

    i: stream.Interface
    first: Signal
    free: Signal
    peek: Signal
    verdict: stream.Interface
    pivots: stream.Interface
    coefficients: stream.Interface

    def __init__(self, rows: int, panel: int, absent: int = 0) -> None:
        self.rows, self.panel, self.absent = rows, panel, absent
        super().__init__(
            {
                "i": In(stream.Signature(panel, always_ready=True)),
                "first": In(1),
                "free": Out(1),
                "peek": In(1),
                "verdict": Out(stream.Signature(1)),
                "pivots": Out(stream.Signature(range(rows))),
                "coefficients": Out(stream.Signature(panel)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.basis = basis = Basis(self.panel)
        m.submodules.copy = copy = ram(self.panel, self.rows)
        m.submodules.free = free = ram(1, self.rows)
        m.submodules.found = found = Memory(shape=range(self.rows), depth=self.panel, init=[])
        save, was_free, still_free = copy.write_port(), free.read_port(), free.write_port()
        note, recall = found.write_port(), found.read_port(domain="comb")
        absent = Mux(self.first, Const(2**self.absent - 1, self.panel), 0)

        # Rows enter the pipeline, and a copy of them waits for the inverse.
        entering = Signal(range(self.rows))
        m.d.comb += [was_free.addr.eq(entering + self.i.valid), self.free.eq(was_free.data)]
        m.d.sync += [basis.i.token.eq(Token.NONE), save.en.eq(0)]
        saved = copy.read_port()
        probing = basis.i.token == Token.PROBE
        m.d.comb += save.data.eq(basis.i.bits ^ Mux(probing, saved.data, 0))
        with m.If(self.i.valid):
            increment(m, entering, self.rows)
            with m.If(~self.peek):
                m.d.sync += [
                    basis.i.bits.eq(self.i.payload & ~absent),
                    basis.i.token.eq(Mux(self.free | self.first, Token.FREE_ROW, Token.USED_ROW)),
                    save.addr.eq(entering),
                    save.en.eq(1),
                ]

        leaving = Signal(range(self.rows))
        m.d.comb += [
            still_free.addr.eq(leaving),
            still_free.data.eq(basis.o.token == Token.FREE_ROW),
            still_free.en.eq((basis.o.token != Token.NONE) & (basis.o.token != Token.PROBE)),
            note.addr.eq(linear(basis.o.bits, range(self.panel))),
            note.data.eq(leaving),
            note.en.eq(basis.o.token == Token.PIVOT_ROW),
        ]

        column = Signal(range(self.panel))
        inverse = [Signal(self.panel, name=f"inverse_{j}") for j in range(self.panel)]
        probed, inverted = basis.o.token == Token.PROBE, Signal()
        with m.If(probed):
            moved = [*inverse[1:], basis.o.bits]
            m.d.sync += [row.eq(new) for row, new in zip(inverse, moved, strict=True)]
        m.d.comb += [recall.addr.eq(column), self.pivots.payload.eq(recall.data)]
        m.d.comb += self.verdict.payload.eq((basis.held | absent).all())

        with m.FSM() as fsm:
            with m.State("SEARCH"):
                with m.If(still_free.en):
                    with m.If(increment(m, leaving, self.rows)):
                        m.next = "VERDICT"

            with m.State("VERDICT"):
                m.d.comb += self.verdict.valid.eq(1)
                m.d.sync += column.eq(Mux(self.first, self.absent, 0))
                with m.If(self.verdict.ready & self.verdict.payload):
                    m.next = "PIVOTS"
                with m.Elif(self.verdict.ready):
                    m.d.comb += basis.clear.eq(1)
                    m.next = "SEARCH"

            # The coordinates of the unit vectors are the rows of the inverse. A pivot row must
            # end as a unit vector and not as zero, so that is also added to it in the copy.
            with m.State("PIVOTS"):
                m.d.comb += self.pivots.valid.eq(1)
                with m.If(self.pivots.ready):
                    m.d.sync += [
                        basis.i.bits.eq(1 << column),
                        basis.i.token.eq(Token.PROBE),
                        save.addr.eq(recall.data),
                        save.en.eq(1),
                    ]
                    with m.If(increment(m, column, self.panel)):
                        m.next = "INVERT"

            with m.State("INVERT"):
                with m.If(increment(m, Signal(range(self.panel + 1), name="age"), self.panel + 1)):
                    m.d.comb += [inverted.eq(1), basis.clear.eq(1)]
                    m.next = "SEARCH"

        row, advance = self._give(m, saved.data, inverse, start=inverted)
        m.d.comb += [
            saved.en.eq(advance),
            saved.addr.eq(Mux(fsm.ongoing("PIVOTS"), recall.data, row)),
        ]
        return m

    def _give(
        self, m: Module, saved: Value, inverse: list[Signal], start: Value
    ) -> tuple[Value, Value]:
        """Streams out each `saved` row times `inverse`. Returns the row to read, and whether to."""
        o, word = self.coefficients, Signal(self.panel)
        row, running, fetched = Signal(range(self.rows)), Signal(), Signal(2)
        advance = o.ready | ~o.valid
        with m.If(start):
            m.d.sync += running.eq(1)
        with m.If(advance):
            m.d.sync += [
                fetched.eq(Cat(running, fetched)),
                word.eq(saved),
                o.valid.eq(fetched[-1]),
                o.payload.eq(xor(Mux(word[j], each, 0) for j, each in enumerate(inverse))),
            ]
            with m.If(running):
                m.d.sync += running.eq(~increment(m, row, self.rows))
        return row, advance
