"""Montgomery's multiplication, for a prime that is one less than a multiple of a power of two."""

from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import delayed
from litepqc.cores.sike.radix import Radix


def period(radix: Radix) -> int:
    """The least cycles from one `start` to the next."""
    return radix.digits + 3


def latency(radix: Radix) -> int:
    """The cycles from `start` to the one in which `parts` has the product."""
    return radix.digits + 4


def dsps(radix: Radix) -> int:
    """A digit of p + 1 needs none if it is zero or a power of two."""
    return radix.digits + sum(digit.bit_count() > 1 for digit in radix.modulus_digits)


class Multiplier(wiring.Component):
    """a·b/R modulo p, and less than a·b/R + p. It takes a digit of b in each cycle.

    A row of columns adds up a times that digit, and moves down by a digit. Each digit q that leaves
    is cancelled by adding q·p, which is q·(p + 1) for the columns that stay. The low digits of
    p + 1 are zero, so that can be done two steps later, and half of its products are not needed.
    No carry goes further than to the next column.

    Ports:
        start: A pulse, during which `a` and `b` are taken.
        parts: Three numbers whose sum is the product, for one cycle.
    """

    start: Signal
    a: Signal
    b: Signal
    parts: Any

    def __init__(self, radix: Radix) -> None:
        self.radix, width = radix, radix.width
        super().__init__(
            {
                "start": In(1),
                "a": In(width),
                "b": In(width),
                "parts": Out(data.ArrayLayout(width, 3)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, bits, digits = Module(), self.radix.digit_bits, self.radix.digits
        a, b = Signal.like(self.a), Signal.like(self.b)
        m.d.sync += b.eq(b >> bits)
        with m.If(self.start):
            m.d.sync += [a.eq(self.a), b.eq(self.b)]

        columns = [Signal(2 * bits + 1, name=f"column_{k}", reset_less=True) for k in range(digits)]
        lows = [*(column[:bits] for column in columns), Const(0)]
        clearing, reducing = self._phases(m)
        factors = [*self.radix.modulus_digits[2:], 0, 0]
        for k, (column, factor) in enumerate(zip(columns, factors, strict=True)):
            terms = [lows[k + 1], delayed(m, a.word_select(k, bits) * b[:bits])]
            if factor:
                terms.append(delayed(m, Mux(reducing, lows[0] * factor, 0)))
            m.d.sync += column.eq(Mux(clearing, 0, sum(terms, column[bits:])))

        # The digit that has left last is the product's lowest.
        m.d.comb += self.parts[0].eq(Cat(delayed(m, lows[0]), *lows))
        for part in (1, 2):
            pieces = (Cat(each, Const(0, bits)).word_select(part, bits) for each in columns)
            m.d.comb += self.parts[part].eq(Cat(pieces) << (part + 1) * bits)
        return m

    def _phases(self, m: Module) -> tuple[Value, Value]:
        """Whether the columns are to be cleared, and whether the digit that leaves is a q."""
        clearing, left = Signal(init=1), Signal(range(self.radix.digits + 1))
        m.d.sync += [clearing.eq(self.start), left.eq(left - left.any())]
        with m.If(self.start):
            m.d.sync += left.eq(self.radix.digits)
        return clearing, delayed(m, left.any(), 2, reset=True)
