"""The sum of three numbers that are too long for one chain of carries."""

from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import delayed
from litepqc.cores.sike.radix import Radix

LATENCY = 2


class Adder(wiring.Component):
    """It adds each digit alone, then finds all carries at once, and then adds those.

    Ports:
        i: Three numbers, in each cycle.
        o: Their sum modulo 2^width, `LATENCY` cycles later.
    """

    i: Any
    o: Signal

    def __init__(self, radix: Radix) -> None:
        self.radix = radix
        super().__init__({"i": In(data.ArrayLayout(radix.width, 3)), "o": Out(radix.width)})

    def elaborate(self, platform: object) -> Module:
        m, bits, (x, y, z) = Module(), self.radix.digit_bits, self.i
        odd, most = Signal.like(self.o), Signal.like(self.o)
        m.d.comb += [odd.eq(x ^ y ^ z), most.eq((x & y | x & z | y & z) << 1)]
        places = range(self.radix.digits)
        sums = [delayed(m, odd.word_select(k, bits) + most.word_select(k, bits)) for k in places]

        # With a bit for each digit, a short addition has the same carries as the long one.
        makes, passes = Cat(each[bits] for each in sums), Cat(each[:bits].all() for each in sums)
        carries = delayed(m, ((makes | passes) + makes) ^ passes)
        m.d.comb += self.o.eq(Cat((delayed(m, sums[k][:bits]) + carries[k])[:bits] for k in places))
        return m
