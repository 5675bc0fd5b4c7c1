"""Turns a bitmap with few ones into a list, in fixed time."""

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import data, fifo, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.field.gf import Field


def _several(bits: Value) -> Value:
    """Whether more than one is set. This tree is quicker than a chain of borrows."""
    if len(bits) == 1:
        return Const(0)
    low, high = bits[: len(bits) // 2], bits[len(bits) // 2 :]
    return _several(low) | _several(high) | low.any() & high.any()


class RootCollector(wiring.Component):
    """Lists the roots of a polynomial of degree `t`, in the same time wherever they lie.

    The words that hold a root wait in a queue until the whole field has gone by. Then `t` slots
    follow, one a cycle, however many roots there were.

    Ports:
        i: One bit for each element in order, `width` to a word. At most `t` of them are set.
        o: `t` slots: each root as an `element` that was `found`, ascending, and then empty ones.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, field: Field, t: int, width: int) -> None:
        if t < 1:
            raise ValueError(f"t must be at least 1, not {t}")
        if width.bit_count() != 1 or not 0 < width <= 2**field.m:
            raise ValueError(f"width must be a power of two up to {2**field.m}, not {width}")
        self.field, self.t, self.width = field, t, width
        slot = data.StructLayout({"element": field.m, "found": 1})
        super().__init__({"i": In(stream.Signature(width)), "o": Out(stream.Signature(slot))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        lane_bits = self.width.bit_length() - 1
        entry = data.StructLayout({"bits": self.width, "number": self.field.m - lane_bits})
        m.submodules.queue = queue = fifo.SyncFIFO(width=entry.size, depth=self.t)
        incoming, arrived = Signal(entry, reset_less=True), Signal()
        number, slot = Signal.like(incoming.number), Signal(range(self.t))
        m.d.sync += [incoming.eq(Cat(self.i.payload, number)), arrived.eq(fires(self.i))]
        m.d.comb += [queue.w_data.eq(incoming), queue.w_en.eq(arrived & incoming.bits.any())]

        head, others = Signal(entry), Signal(self.width)
        m.d.comb += others.eq(head.bits & (head.bits - 1))
        lowest = head.bits ^ others
        masks = [sum(1 << j for j in range(self.width) if j >> k & 1) for k in range(lane_bits)]

        def drop_lowest() -> None:
            m.d.sync += head.bits.eq(others)
            with m.If(~_several(head.bits) & queue.r_rdy):
                m.d.sync += head.eq(queue.r_data)
                m.d.comb += queue.r_en.eq(1)

        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.FSM():
            with m.State("COLLECT"):
                m.d.comb += self.i.ready.eq(1)
                with m.If(self.i.valid), m.If(increment(m, number, 2 ** len(number))):
                    m.next = "SETTLE"
            with m.State("SETTLE"), m.If(~arrived):
                drop_lowest()
                m.next = "LIST"
            with m.State("LIST"), m.If(self.o.ready | ~self.o.valid):
                drop_lowest()
                m.d.sync += [
                    self.o.valid.eq(1),
                    self.o.payload.found.eq(head.bits.any()),
                    self.o.payload.element.eq(
                        Cat(*((lowest & x).any() for x in masks), head.number)
                    ),
                ]
                with m.If(increment(m, slot, self.t)):
                    m.next = "COLLECT"
        return m
