"""Arithmetic in GF(2^m)."""

from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fields import elements, integers


def product(field: Field, a: int, b: int) -> int:
    x, y = elements(field, [a, b])
    return integers([x * y])[0]


def inverse(field: Field, a: int) -> int:
    """1/a, or 0 for 0."""
    (x,) = elements(field, [a])
    return integers([1 / x])[0] if x else 0
