"""The GF(2) systemizer for a matrix that is streamed in, and so must be stored."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import fires, forward, increment
from litepqc.cores.mceliece.gf2.geometry import Geometry
from litepqc.cores.mceliece.gf2.records import RecordRam
from litepqc.cores.mceliece.gf2.systemizer import Systemizer


class Reducer(wiring.Component):
    """Reduces any `rows` by `columns` binary matrix to (I | T), or finds that it has no such form.

    It has RAM for the matrix, for `rows` squared bits of records, and for two strips. It takes a
    word in each cycle, and then at most a pass of about `rows + 4 × panel` cycles for each panel of
    rows and each strip. Only a failure makes its time depend on the matrix.

    Ports:
        i: The matrix, row by row, each in whole words of `panel` bits, first column lowest.
        verdict: Whether its left square is invertible. If so:
        o: T, as the `data` of each `row` of each `strip` of columns, and whether that is the
            `last`. Bits beyond the last column may hold anything. The highest strip comes first.
    """

    i: stream.Interface
    verdict: stream.Interface
    o: stream.Interface

    def __init__(self, rows: int, columns: int, panel: int = 16, strip: int = 128) -> None:
        if not 2 <= panel < rows < columns:
            raise ValueError(
                f"it needs 2 <= panel < rows < columns, not {panel}, {rows}, {columns}"
            )
        # With as many lanes as a panel has, the columns of each group lie side by side.
        self.geometry = Geometry(rows, columns, panel, panel, panel, strip, panel, buffered=True)
        self._systemizer = Systemizer(self.geometry, strip)
        strips = range(self.geometry.right_strips)
        part = data.StructLayout({"data": strip, "row": range(rows), "strip": strips, "last": 1})
        self.longest_pause = self.geometry.left_cycles
        super().__init__(
            {
                "i": In(stream.Signature(panel)),
                "verdict": Out(stream.Signature(1)),
                "o": Out(stream.Signature(part)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, g = Module(), self.geometry
        m.submodules.systemizer = systemizer = self._systemizer
        m.submodules.records = records = RecordRam(g.rows, g.panel)
        wiring.connect(m, systemizer.records, records.port)
        forward(m, systemizer.verdict, self.verdict)
        forward(m, systemizer.o, self.o)
        m.d.comb += systemizer.swap.ready.eq(1)  # In this form each column keeps its place.

        # A group of columns spans two words of a row, so odd and even words have a RAM each.
        words = ceil_div(g.columns, g.panel)
        pairs = words // 2 + 1
        banks = [ram(g.panel, g.rows * pairs) for _ in range(2)]
        m.submodules += banks
        self._serve(m, [bank.read_port() for bank in banks], pairs)

        word, base = Signal(range(max(words, 2))), Signal(range(g.rows * pairs))
        for parity, bank in enumerate(banks):
            write = bank.write_port()
            m.d.comb += [
                write.en.eq(fires(self.i) & (word[0] == parity)),
                write.addr.eq(base + word[1:]),
                write.data.eq(self.i.payload),
            ]
        with m.FSM():
            with m.State("STORE"):
                m.d.comb += self.i.ready.eq(1)
                with m.If(self.i.valid), m.If(increment(m, word, words)):
                    m.d.sync += base.eq(base + pairs)
                    with m.If(base == (g.rows - 1) * pairs):
                        m.d.sync += base.eq(0)
                        m.next = "START"
            with m.State("START"):
                m.d.comb += systemizer.start.valid.eq(1)
                with m.If(systemizer.start.ready):
                    m.next = "REDUCE"
            with m.State("REDUCE"):
                failed = fires(self.verdict) & ~self.verdict.payload
                with m.If(failed | fires(self.o) & self.o.payload.last):
                    m.next = "STORE"
        return m

    def _serve(self, m: Module, reads: list[Any], pairs: int) -> None:
        """Answers each group of requests with those columns of every row."""
        g, request, answer = self.geometry, self._systemizer.request, self._systemizer.i
        lane, row, reading = Signal(range(g.panel)), Signal(range(g.rows)), Signal()
        first, base = Signal.like(request.payload), Signal(range(g.rows * pairs))
        m.d.comb += request.ready.eq(~reading & ~answer.valid)
        with m.If(fires(request)):
            with m.If(lane == 0):
                m.d.sync += first.eq(request.payload)
            m.d.sync += reading.eq(increment(m, lane, g.panel))

        low = exact_log2(g.panel)
        word, advance = first >> low, reading & (answer.ready | ~answer.valid)
        even, odd = reads
        m.d.comb += [
            even.addr.eq(base + (word + 1 >> 1)),
            odd.addr.eq(base + (word >> 1)),
            even.en.eq(advance),
            odd.en.eq(advance),
        ]
        both = Mux(word[0], Cat(odd.data, even.data), Cat(even.data, odd.data))
        m.d.comb += answer.payload.eq(both >> first[:low])
        m.d.sync += answer.valid.eq(advance | answer.valid & ~answer.ready)
        with m.If(advance):
            m.d.sync += base.eq(base + pairs)
            with m.If(increment(m, row, g.rows)):
                m.d.sync += [reading.eq(0), base.eq(0)]
