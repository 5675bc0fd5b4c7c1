"""Multiplication in GF(2^m)[y] / F(y). An element is its t coefficients, constant term first."""

from collections.abc import Sequence

from litepqc.cores.mceliece.params import Code
from litepqc.sage_ref.mceliece.fields import elements, extension_field, integers


def product(code: Code, a: Sequence[int], b: Sequence[int]) -> list[int]:
    x, y = (extension_field(code)(elements(code.field, factor)) for factor in (a, b))
    return integers((x * y).list())
