"""The sum of a polynomial's largest magnitudes, which bounds its product with any challenge."""

from itertools import pairwise

from amaranth import Module, Mux, Signal, signed
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import delayed, every, fires
from litepqc.cores.qtesla.params import SMALL_BITS


class LargestSum(wiring.Component):
    """Keeps the `count` largest magnitudes so far in order, and inserts one in each cycle.

    Ports:
        i: The `length` coefficients of each polynomial.
        o: Their sum, three cycles after the last. The next polynomial waits until it is taken.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, length: int, count: int) -> None:
        self.length, self.count = length, count
        sums = stream.Signature(range(count * 2 ** (SMALL_BITS - 1) + 1))
        super().__init__({"i": In(stream.Signature(signed(SMALL_BITS))), "o": Out(sums)})

    def elaborate(self, platform: object) -> Module:
        m, is_whole, total = Module(), Signal(), self.o.payload
        new, gain = Signal(SMALL_BITS), Signal(SMALL_BITS)
        m.d.sync += new.eq(Mux(fires(self.i), abs(self.i.payload), 0))

        largest = [Signal(SMALL_BITS, name=f"largest_{k}") for k in range(self.count)]
        with m.If(new > largest[0]):
            m.d.sync += largest[0].eq(new)
        for above, cell in pairwise(largest):
            with m.If(new > cell):
                m.d.sync += cell.eq(Mux(new > above, above, new))
        m.d.sync += [gain.eq(Mux(new > largest[-1], new - largest[-1], 0)), total.eq(total + gain)]

        m.d.comb += self.i.ready.eq(~is_whole)
        with m.If(last := every(m, self.i, self.length)):
            m.d.sync += is_whole.eq(1)
        with m.If(delayed(m, last, 2, reset=True)):
            m.d.sync += self.o.valid.eq(1)
        with m.If(fires(self.o)):
            m.d.sync += [each.eq(0) for each in (self.o.valid, is_whole, total, *largest)]
        return m
