"""The ring of ML-KEM, and its transform as the Chinese remainder theorem gives it."""

from collections.abc import Sequence
from functools import cache

from litepqc.cores.mlkem.params import ROOT, N, Q
from litepqc.sage_ref.sagemath import SageObject, sage

_POLYNOMIALS = sage.GF(Q)["X"]
_X = _POLYNOMIALS.gen()
RING = _POLYNOMIALS.quotient(_X**N + 1)

_FACTORS = [_X**2 - ROOT ** (2 * int(f"{k:07b}"[::-1], 2) + 1) for k in range(N // 2)]
"""Those of X^N + 1, in the standard's order."""


def coefficients(element: SageObject) -> list[int]:
    return [*map(int, element.list())]


def transform(element: SageObject) -> list[int]:
    """The two coefficients of its remainder by each factor."""
    remainders = (element.lift() % factor for factor in _FACTORS)
    return [int(remainder[k]) for remainder in remainders for k in range(2)]


def from_transform(numbers: Sequence[int]) -> SageObject:
    remainders = (numbers[k] + numbers[k + 1] * _X for k in range(0, N, 2))
    return RING(sum(each * unit for each, unit in zip(remainders, _units(), strict=True)))


@cache
def _units() -> list[SageObject]:
    """Each is one modulo its own factor, and zero modulo the others."""
    others = ((_X**N + 1) // factor for factor in _FACTORS)
    return [rest * rest.inverse_mod(factor) for rest, factor in zip(others, _FACTORS, strict=True)]
