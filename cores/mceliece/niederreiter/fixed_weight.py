"""FixedWeight: from random bytes to the positions of t errors."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.params import Code


class FixedWeight(wiring.Component):
    """Keeps the first t values of a draw that are below n, and accepts them if they all differ.

    It takes a byte in each cycle. The verdict comes t + 4 cycles after the last, whatever the draw.

    Ports:
        i: One draw of `code.draw_bytes`, always wholly consumed.
        verdict: Whether the draw is accepted.
        o: After an accepting verdict is taken, the t positions in the order drawn, one per cycle.
        busy: High from a draw's first byte until it is rejected, or its positions are taken.
    """

    i: stream.Interface
    verdict: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, code: Code) -> None:
        self.code = code
        self.longest_pause = code.t + 4
        super().__init__(
            {
                "i": In(stream.Signature(8)),
                "verdict": Out(stream.Signature(1)),
                "o": Out(stream.Signature(code.m)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        code = self.code
        m.submodules.positions = positions = ram(code.m, code.t)
        writer, reader = positions.write_port(), positions.read_port()

        received, low = Signal(range(code.draw_bytes)), Signal(8)
        value, complete = Signal(code.m), Signal()
        m.d.sync += complete.eq(fires(self.i) & received[0])
        with m.If(fires(self.i)):
            m.d.sync += [low.eq(self.i.payload), value.eq(Cat(low, self.i.payload))]

        kept = Signal(range(code.t + 1))
        keep = complete & (value < code.n) & (kept != code.t)
        m.d.comb += [writer.addr.eq(kept), writer.data.eq(value), writer.en.eq(keep)]
        m.d.sync += kept.eq(kept + keep)

        slot, checking, repeated = Signal(range(code.t)), Signal(), Signal()
        m.d.comb += [reader.addr.eq(slot), reader.en.eq(0), self.o.payload.eq(reader.data)]
        m.d.sync += checking.eq(0)
        repeats, comparing = self._find_repeats(m, value, keep, reader.data, checking)
        with m.If(repeats):
            m.d.sync += repeated.eq(1)
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        with m.FSM() as fsm:
            with m.State("DRAW"):
                m.d.comb += self.i.ready.eq(~self.o.valid)
                with m.If(fires(self.i)):
                    with m.If(increment(m, received, code.draw_bytes)):
                        m.next = "LAST_VALUE"
            with m.State("LAST_VALUE"):
                m.next = "CHECK"
            with m.State("CHECK"):
                m.d.comb += reader.en.eq(1)
                m.d.sync += checking.eq(1)
                with m.If(increment(m, slot, code.t)):
                    m.next = "VERDICT"
            with m.State("VERDICT"):
                m.d.comb += [
                    self.verdict.valid.eq(~checking & ~comparing),
                    self.verdict.payload.eq((kept == code.t) & ~repeated),
                ]
                with m.If(fires(self.verdict)):
                    m.d.sync += [kept.eq(0), repeated.eq(0)]
                    with m.If(self.verdict.payload):
                        m.next = "GIVE"
                    with m.Else():
                        m.next = "DRAW"
            with m.State("GIVE"):
                with m.If(self.o.ready | ~self.o.valid):
                    m.d.comb += reader.en.eq(1)
                    m.d.sync += self.o.valid.eq(1)
                    with m.If(increment(m, slot, code.t)):
                        m.next = "DRAW"
        m.d.comb += self.busy.eq(~fsm.ongoing("DRAW") | received.any() | self.o.valid)
        return m

    def _find_repeats(
        self, m: Module, value: Value, keep: Value, position: Value, checking: Value
    ) -> tuple[Value, Value]:
        """Whether the last cycle checked a repeated `position`, and whether it checked any.

        A table has a flag for each position, which is lowered when it is kept and raised when it is
        checked. No other flag is ever read, so the table never needs clearing.
        """
        m.submodules.flags = flags = ram(1, self.code.q)
        writer, reader = flags.write_port(), flags.read_port()

        # The table is a cycle behind, so neighbours are compared directly.
        previous, comparing, same = Signal(self.code.m), Signal(), Signal()
        m.d.sync += [
            previous.eq(position),
            comparing.eq(checking),
            same.eq(comparing & (position == previous)),
        ]
        m.d.comb += [
            reader.addr.eq(position),
            writer.addr.eq(Mux(comparing, previous, value)),
            writer.data.eq(comparing),
            writer.en.eq(comparing | keep),
        ]
        return comparing & (same | reader.data), comparing
