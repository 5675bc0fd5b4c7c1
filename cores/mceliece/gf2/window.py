"""The pivot columns of the semi-systematic form."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import increment


class Window(wiring.Component):
    """Finds the echelon pivot columns of a `mu` by `nu` matrix, in `mu * nu` cycles.

    Ports:
        i: The rows, in any order.
        start: A pulse that begins the work, so that the time of the last row does not show.
        semi_systematic: While low, only the first `mu` columns will do.
        verdict: Whether there are `mu` pivots. If so:
        o: Their columns, in ascending order.
        mask: A bit for each pivot column, from the verdict until the next rows.
    """

    i: stream.Interface
    start: Signal
    semi_systematic: Signal
    verdict: stream.Interface
    o: stream.Interface
    mask: Signal

    def __init__(self, mu: int, nu: int) -> None:
        self.mu, self.nu = mu, nu
        super().__init__(
            {
                "i": In(stream.Signature(nu, always_ready=True)),
                "start": In(1),
                "semi_systematic": In(1),
                "verdict": Out(stream.Signature(1)),
                "o": Out(stream.Signature(range(nu))),
                "mask": Out(nu),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.rows = rows = Memory(shape=self.nu, depth=self.mu, init=[])
        m.submodules.columns = columns = Memory(shape=range(self.nu), depth=self.mu, init=[])
        read, write = rows.read_port(domain="comb"), rows.write_port()
        recall, note = columns.read_port(domain="comb"), columns.write_port()

        row, column, rank = (
            Signal(range(self.mu)),
            Signal(range(self.nu)),
            Signal(range(self.mu + 1)),
        )
        pivot, found = Signal(self.nu - 1), Signal()
        enough = Mux(self.semi_systematic, rank == self.mu, self.mask[: self.mu].all())
        m.d.comb += [
            read.addr.eq(row),
            write.addr.eq(row),
            recall.addr.eq(row),
            note.addr.eq(rank),
            note.data.eq(column),
            self.verdict.payload.eq(enough),
            self.o.payload.eq(recall.data),
        ]

        with m.FSM():
            with m.State("COLLECT"):
                m.d.comb += [write.en.eq(self.i.valid), write.data.eq(self.i.payload)]
                m.d.sync += rank.eq(0)
                with m.If(self.i.valid):
                    increment(m, row, self.mu)
                with m.If(self.start):
                    m.next = "REDUCE"

            # Each sweep drops the lowest column. The first row that has it is the pivot: it is
            # added to the later ones that do, and to itself.
            with m.State("REDUCE"):
                hit, rest = read.data[0], read.data[1:]
                m.d.comb += [
                    write.en.eq(1),
                    write.data.eq(Mux(hit, Mux(found, rest ^ pivot, 0), rest)),
                ]
                with m.If(hit & ~found):
                    m.d.comb += note.en.eq(1)
                    m.d.sync += [pivot.eq(rest), found.eq(1), rank.eq(rank + 1)]
                with m.If(increment(m, row, self.mu)):
                    m.d.sync += [self.mask.eq(Cat(self.mask[1:], found | hit)), found.eq(0)]
                    with m.If(increment(m, column, self.nu)):
                        m.next = "VERDICT"

            with m.State("VERDICT"):
                m.d.comb += self.verdict.valid.eq(1)
                with m.If(self.verdict.ready & enough):
                    m.next = "PIVOTS"
                with m.Elif(self.verdict.ready):
                    m.next = "COLLECT"

            with m.State("PIVOTS"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready):
                    with m.If(increment(m, row, self.mu)):
                        m.next = "COLLECT"

        return m
