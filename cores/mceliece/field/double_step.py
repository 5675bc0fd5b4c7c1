"""Two steps of Horner's rule at once, with three multipliers for every four products.

This is the Karatsuba step of version 0.1.0, for designs that import it. Ours use `karatsuba.Pass`.
"""

from amaranth import Cat, Const, Module, Mux, Signal, Value

from litepqc.cores.common.bits import xor
from litepqc.cores.mceliece.field.gf import Planes, lane, linear, planes, product
from litepqc.cores.mceliece.field.gf_vector import Shape, VectorRam, add, scale, shift_up
from litepqc.cores.mceliece.params import Code


class DoubleStep:
    """Builds one `word` of total·y² + (low + high·y)·factor, modulo F(y), in each cycle.

    The total counts as zero during the `first` pass.
    """

    def __init__(self, m: Module, code: Code, shape: Shape, word: Value, first: Value) -> None:
        if shape.lanes < 2:
            raise ValueError("Karatsuba's method needs at least 2 lanes")
        self.m, self.code, self.shape, self.word, self.first = m, code, shape, word, first

    def new_total(self, total: VectorRam, factor: VectorRam, low: Value, high: Value) -> Planes:
        m, t, start = self.m, self.code.t, self.word == 0
        shifted = shift_up(m, shift_up(m, total.word, start, Const(0)), start, Const(0))
        kept = [Mux(self.first, 0, plane) for plane in shifted]

        # What reaches y^t and y^(t + 1) is needed from the first word on, so it is noted earlier.
        factor_top = Signal(self.code.m)
        with m.If(factor.write & (factor.address == self.shape.words - 1)):
            m.d.sync += factor_top.eq(lane(planes(factor.new), (t - 1) % self.shape.lanes))
        at_t = self._noted(total, t - 2) ^ product(m, self.code.field, high, factor_top)
        folded = self._fold([at_t, self._noted(total, t - 1)])
        new = add(add(kept, folded), self._pairwise(factor.word, low, high))
        return [plane[: self.shape.lanes] for plane in new]

    def _pairwise(self, factor: Planes, low: Value, high: Value) -> Planes:
        """(low + high·y)·factor, for which each pair of lanes takes three products."""
        m, field = self.m, self.code.field
        even, odd = ([plane[k::2] for plane in factor] for k in range(2))
        lows, highs = scale(m, field, low, even), scale(m, field, high, odd)
        middles = add(scale(m, field, low ^ high, add(even, odd)), add(lows, highs))
        outer = add(lows, shift_up(m, highs, self.word == 0, Const(0)))
        return [Cat(*map(Cat, a, b)) for a, b in zip(outer, middles, strict=True)]

    def _noted(self, total: VectorRam, index: int) -> Value:
        """A coefficient of the total, as the last pass left it."""
        m, lanes = self.m, self.shape.lanes
        seen, noted = Signal(self.code.m), Signal(self.code.m)
        latest = Mux(self.word == index // lanes, lane(planes(total.new), index % lanes), seen)
        m.d.sync += seen.eq(latest)
        with m.If(self.word == self.shape.words - 1):
            m.d.sync += noted.eq(latest)
        return Mux(self.first, 0, noted)

    def _fold(self, tops: list[Value]) -> Planes:
        """The sum of `tops[k]`·y^(t + k), modulo F."""
        field, t, lanes = self.code.field, self.code.t, self.shape.lanes
        low_terms = dict(self.code.extension)
        above = {degree + 1: c for degree, c in low_terms.items()}
        carried = above.pop(t, 0)
        for degree, c in low_terms.items():
            above[degree] = above.get(degree, 0) ^ field.multiply(carried, c)

        terms: list[tuple[Value, int]] = []
        for top, residue in zip(tops, (low_terms, above), strict=True):
            for degree, constant in residue.items():
                term = Signal(field.m, name=f"term_{degree}")
                with self.m.If(self.word == degree // lanes):
                    images = [field.multiply(constant, 1 << k) for k in range(field.m)]
                    self.m.d.comb += term.eq(linear(top, images))
                terms.append((term, degree % lanes))
        return [xor(term[k] << place for term, place in terms) for k in range(field.m)]
