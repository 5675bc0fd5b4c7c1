"""The product of a polynomial of bytes and a polynomial of bits."""

from collections.abc import Callable
from functools import cache

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Buffer, delayed, every, fires, forward

_Terms = tuple[tuple[int, int], ...]
"""Lanes of u, each with a sign."""


class Multiplier(wiring.Component):
    """u·b + v modulo x^`n` + 1 and 256, where b is binary. It takes n / `lanes` + 2 cycles.

    Each coefficient has an accumulator. With U and V as the short polynomials of one word, a step
    turns their contents s into (s − U·b − V)·x^−lanes. That last factor is only wiring, which
    negates the bytes that wrap around, and so all the steps together undo the minus signs.

    Ports:
        b: Its bits, lowest first. They are not stored, and so are taken only after the last step.
        i: The next `lanes` coefficients of `u` and of `v`, lowest first.
        o: The result, in words of `lanes` coefficients, or else as one word if it is `whole`.
    """

    b: stream.Interface
    i: stream.Interface
    o: stream.Interface

    def __init__(self, n: int, lanes: int, *, whole: bool = False) -> None:
        if lanes < 1 or n % lanes or n <= lanes:
            raise ValueError(f"lanes={lanes} must divide n={n}, and be less")
        self.n, self.lanes, self.whole = n, lanes, whole
        word = data.ArrayLayout(8, lanes)
        super().__init__(
            {
                "b": In(stream.Signature(n)),
                "i": In(stream.Signature(data.StructLayout({"u": word, "v": word}))),
                "o": Out(stream.Signature(data.ArrayLayout(8, n if whole else lanes))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, n, lanes = Module(), self.n, self.lanes
        sums = [Signal(8, name=f"sum_{k}") for k in range(n)]
        is_full, has_result, stepping = Signal(), Signal(), delayed(m, fires(self.i), reset=True)
        result = self.o if self.whole else self._buffer(m)
        m.d.comb += [
            self.i.ready.eq(self.b.valid & ~is_full),
            self.b.ready.eq(is_full & ~has_result),
            result.valid.eq(has_result),
        ]
        m.d.comb += result.payload.eq(Cat(sums if self.whole else sums[:lanes]))

        v = self._taken(m, self.i.payload.v.as_value())
        wrapped = [v.word_select(k, 8) - Mux(has_result, 0, sums[k]) for k in range(lanes)]
        with m.If(stepping if self.whole else stepping | fires(result)):
            shifted, products = [*sums[lanes:], *wrapped], self._products(m)
            m.d.sync += [each.eq(sum(products(k), shifted[k])) for k, each in enumerate(sums)]

        m.d.sync += has_result.eq(is_full)
        with m.If(every(m, self.i, n // lanes)):
            m.d.sync += is_full.eq(1)
        with m.If(every(m, result, 1 if self.whole else n // lanes)):
            m.d.sync += [is_full.eq(0), has_result.eq(0)]
            if self.whole:
                m.d.sync += [each.eq(0) for each in sums]
        return m

    def _buffer(self, m: Module) -> stream.Interface:
        """It keeps the reader's `ready` away from the enables of all the accumulators."""
        m.submodules.buffer = buffer = Buffer(self.o.payload.shape())
        forward(m, buffer.o, self.o)
        return buffer.i

    def _taken(self, m: Module, value: Value) -> Value:
        """`value` in the cycle after a word has come, and zero in all others."""
        return delayed(m, Mux(fires(self.i), value, 0), reset=True)

    def _products(self, m: Module) -> Callable[[int], list[Value]]:
        """The addends of each coefficient of −U·b·x^−lanes: one for each pair of lanes.

        All accumulators share the sum of a pair, and so need a multiplexer and not an adder for it.
        """
        n, lanes, u, totals = self.n, self.lanes, self.i.payload.u, Module()
        m.submodules.totals = totals

        @cache
        def total(terms: _Terms) -> Value:
            signed = (u[lane] if sign > 0 else -u[lane] for lane, sign in terms)
            return self._taken(totals, sum(signed, Const(0, 8))[:8]) if terms else Const(0, 8)

        def chosen(k: int, undecided: range, terms: _Terms = ()) -> Value:
            if not undecided:
                return total(terms)
            lane, rest = undecided[0], undecided[1:]
            wraps, place = divmod(k + lanes - lane, n)
            with_lane = chosen(k, rest, (*terms, (lane, 1 if wraps else -1)))
            return Mux(self.b.payload[place], with_lane, chosen(k, rest, terms))

        return lambda k: [chosen(k, range(lanes)[j : j + 2]) for j in range(0, lanes, 2)]
