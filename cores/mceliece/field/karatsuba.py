"""Up to eight steps of Horner's rule at once, with 27 multipliers for every 64 products."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from amaranth import Cat, Const, Module, Mux, Signal, Value

from litepqc.cores.common.bits import xor
from litepqc.cores.mceliece.field.gf import Planes, lane, linear, product
from litepqc.cores.mceliece.field.gf_vector import Shape
from litepqc.cores.mceliece.params import Code

Polynomial = Sequence[Value]
"""Its coefficients, the constant term first."""

_MOST_STEPS = 8  # Three splits.


def steps_per_pass(shape: Shape) -> int:
    return min(shape.lanes, _MOST_STEPS)


class Pass:
    """Builds one `word` of total·y^steps + block·factor in each cycle.

    That has `steps` coefficients too many. They wait in a register, and are reduced modulo F(y) as
    the total is next read, which takes neither a cycle nor a multiplier.

    Attributes:
        total: The `word` of the total as the last pass left it, reduced, given its `stored` word.
    """

    def __init__(self, m: Module, code: Code, shape: Shape, word: Value, stored: Planes) -> None:
        if shape.lanes < 2:
            raise ValueError("Karatsuba's method needs at least 2 lanes")
        self._m, self._code, self._shape, self._word = m, code, shape, word
        self._steps = steps_per_pass(shape)
        self._last_word = word == shape.words - 1
        self._last_lanes = code.t - (shape.words - 1) * shape.lanes
        self._excess = [Signal(code.m, name=f"excess_{k}") for k in range(self._steps)]
        self._total = self._unpadded(self._sum(_coefficients(stored), self._folded()))
        self.total = _planes(self._total)

    def block(self, operand: Planes, degree: Value) -> Planes:
        """The coefficients from `degree` up that a pass takes, from the word that holds them."""
        t, steps, shape = self._code.t, self._steps, self._shape
        inside = Mux(degree == t - t % steps, 2 ** (t % steps) - 1, 2**steps - 1)
        index = shape.lane_of(degree)[steps.bit_length() - 1 :]
        return [plane.word_select(index, steps) & inside for plane in operand]

    def new_total(self, block: Planes, factor: Planes, first: Value, running: Value) -> Planes:
        """The word to store while a pass is `running`. The `first` takes the total for zero."""
        m, lanes, steps = self._m, self._shape.lanes, self._steps
        carry = [Signal(self._code.m, name=f"carry_{k}") for k in range(steps)]
        shifted = [
            *(Mux(self._word == 0, 0, x) for x in carry),
            *(Mux(first, 0, x) for x in self._total),
        ]
        added = self._product(_coefficients(block), self._unpadded(_coefficients(factor)))
        new = self._sum(shifted, added)
        m.d.sync += Cat(carry).eq(Cat(new[lanes:]))
        with m.If(running & self._last_word):
            m.d.sync += Cat(self._excess).eq(Cat(new[self._last_lanes :][:steps]))
        return _planes(new[:lanes])

    def _product(self, a: Polynomial, b: Polynomial) -> Polynomial:
        """Splits both into even and odd terms, whose four products cost only three."""
        if len(a) == 1:
            return [product(self._m, self._code.field, a[0], x) for x in b]
        evens, odds = self._product(a[::2], b[::2]), self._product(a[1::2], b[1::2])
        sums = self._product(self._sum(a[::2], a[1::2]), self._sum(b[::2], b[1::2]))
        *even_terms, top = self._sum(evens, [Const(0), *odds])
        odd_terms = self._sum(sums, evens, odds)
        return [*chain(*zip(even_terms, odd_terms, strict=True)), top]

    def _folded(self) -> Polynomial:
        """This word of excess·y^t, modulo F."""
        field, lanes = self._code.field, self._shape.lanes
        terms: list[list[Value]] = [[] for _ in range(lanes)]
        for x, residue in zip(self._excess, _residues(self._code), strict=False):
            for degree, constant in enumerate(residue):
                if constant:
                    term = linear(x, [field.multiply(constant, 1 << k) for k in range(field.m)])
                    terms[degree % lanes].append(Mux(self._word == degree // lanes, term, 0))
        return [xor(each) for each in terms]

    def _unpadded(self, word: Polynomial) -> Polynomial:
        """With zeros in the last word's padding, which would otherwise reach the excess."""
        padding = (Mux(self._last_word, 0, x) for x in word[self._last_lanes :])
        return [*word[: self._last_lanes], *padding]

    def _sum(self, *polynomials: Polynomial) -> Polynomial:
        columns = list(zip_longest(*polynomials, fillvalue=Const(0)))
        sums = [Signal(self._code.m, name=f"sum_{k}") for k in range(len(columns))]
        self._m.d.comb += [x.eq(xor(column)) for x, column in zip(sums, columns, strict=True)]
        return sums


def _residues(code: Code) -> Iterator[list[int]]:
    """The coefficients of y^t, y^(t + 1) and so on, modulo F."""
    *residue, top = [0] * code.t + [1]
    while True:
        for degree, constant in code.extension:
            residue[degree] ^= code.field.multiply(top, constant)
        yield residue
        *residue, top = [0, *residue]


def _coefficients(word: Planes) -> Polynomial:
    return [lane(word, k) for k in range(len(word[0]))]


def _planes(word: Polynomial) -> Planes:
    return [Cat(x[k] for x in word) for k in range(len(word[0]))]
