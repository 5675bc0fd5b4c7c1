"""The number-theoretic transform, as the Chinese remainder theorem gives it."""

from collections.abc import Sequence
from functools import cached_property

from litepqc.sage_ref.sagemath import SageObject, sage


class Ring:
    """Polynomials modulo X^`length` + 1 and the prime `q`, which the powers of `root` split."""

    def __init__(self, q: int, length: int, root: int) -> None:
        field = sage.GF(q)
        self._polynomials = field["X"]
        x, count = self._polynomials.gen(), int(field(root).multiplicative_order()) // 2
        self._modulus, self._degree = x**length + 1, length // count
        self.quotient = self._polynomials.quotient(self._modulus)
        backwards = (int(f"{k:0{count.bit_length() - 1}b}"[::-1], 2) for k in range(count))
        self._factors = [x**self._degree - field(root) ** (2 * k + 1) for k in backwards]

    def transform(self, element: SageObject) -> list[int]:
        """The coefficients of its remainder by each factor."""
        remainders = (element.lift() % factor for factor in self._factors)
        return [int(remainder[k]) for remainder in remainders for k in range(self._degree)]

    def from_transform(self, numbers: Sequence[int]) -> SageObject:
        starts = range(0, len(numbers), self._degree)
        remainders = (self._polynomials([*numbers[k : k + self._degree]]) for k in starts)
        return self.quotient(sum(a * b for a, b in zip(remainders, self._units, strict=True)))

    @cached_property
    def _units(self) -> list[SageObject]:
        """Each is one modulo its own factor, and zero modulo the others."""
        others = ((self._modulus // factor, factor) for factor in self._factors)
        return [rest * rest.inverse_mod(factor) for rest, factor in others]


def coefficients(element: SageObject) -> list[int]:
    return [*map(int, element.list())]
