"""Sage's own fields and rings for a code. Models take and return integers and bytes."""

from collections.abc import Iterable
from functools import cache

from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import Code
from litepqc.sage_ref.sagemath import SageObject, sage


@cache
def galois_field(field: Field) -> SageObject:
    """GF(2^m)."""
    bits = [field.modulus >> k & 1 for k in range(field.modulus.bit_length())]
    modulus = sage.PolynomialRing(sage.GF(2), "z")(bits)
    return sage.GF(2 ** modulus.degree(), "z", modulus=modulus)


def elements(field: Field, values: Iterable[int]) -> list[SageObject]:
    return [galois_field(field).from_integer(value) for value in values]


def integers(values: Iterable[SageObject]) -> list[int]:
    return [int(value.to_integer()) for value in values]


def polynomial(field: Field, coefficients: Iterable[int]) -> SageObject:
    """The polynomial over GF(2^m) with these coefficients, constant term first."""
    return sage.PolynomialRing(galois_field(field), "x")(elements(field, coefficients))


@cache
def extension_field(code: Code) -> SageObject:
    """GF(2^m)[y] / F(y)."""
    terms = dict(code.extension)
    modulus = polynomial(code.field, [*(terms.get(k, 0) for k in range(code.t)), 1])
    return modulus.parent().quotient(modulus, "y")
