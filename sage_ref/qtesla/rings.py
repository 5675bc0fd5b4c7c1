"""The ring's arithmetic, by Sage and by FLINT. Polynomials are lists of their coefficients."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

from litepqc.cores.qtesla.params import ParameterSet

Polynomial = Sequence[int]


class SageRing:
    def __init__(self, params: ParameterSet) -> None:
        field: Any = import_module("litepqc.sage_ref.sagemath").sage.GF(params.q)
        self._n, self._root, self._polynomials = params.n, field(params.root), field["X"]
        self._quotient = self._polynomials.quotient(self._polynomials.gen() ** params.n + 1)

    def from_transform(self, values: Sequence[int]) -> list[int]:
        """Value k is at the root to the power of 2j + 1, where j is k with its bits reversed."""
        n, root, bits = self._n, self._root, self._n.bit_length() - 1
        in_order = self._polynomials([values[int(f"{j:0{bits}b}"[::-1], 2)] for j in range(n)])
        return [int(in_order(root ** (-2 * k)) / (n * root**k)) for k in range(n)]

    def product(self, a: Polynomial, b: Polynomial) -> list[int]:
        return [*map(int, (self._quotient([*a]) * self._quotient([*b])).list())]


class PlainRing:
    def __init__(self, params: ParameterSet) -> None:
        self._q, self._ring = params.q, params.ring

    def from_transform(self, values: Sequence[int], node: int = 1) -> list[int]:
        """A node's halves are its remainders by X^m − r and X^m + r, where r is its twiddle."""
        if not (half := len(values) // 2):
            return [*values]
        first = self.from_transform(values[:half], 2 * node)
        second = self.from_transform(values[half:], 2 * node + 1)
        factors = {1: 2, -1: 2 * self._ring.twiddle(node)}
        inverses = ((sign, pow(factor, -1, self._q)) for sign, factor in factors.items())
        pairs = [*zip(first, second, strict=True)]
        return [(x + sign * y) * inverse % self._q for sign, inverse in inverses for x, y in pairs]

    def product(self, a: Polynomial, b: Polynomial) -> list[int]:
        polynomial, n = import_module("flint").nmod_poly, self._ring.length
        whole = polynomial([*a], self._q) * polynomial([*b], self._q)
        return [int(whole[k] - whole[n + k]) for k in range(n)]


@cache
def ring_of(params: ParameterSet, *, sage: bool) -> SageRing | PlainRing:
    return SageRing(params) if sage else PlainRing(params)
