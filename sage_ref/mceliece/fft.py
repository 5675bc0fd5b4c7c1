"""A monic polynomial's value at every element, one evaluation at a time."""

from collections.abc import Iterable

from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fields import elements, integers, polynomial


def evaluate(field: Field, coefficients: Iterable[int]) -> list[int]:
    """The values at 0, 1, ..., q − 1 of the monic polynomial with these low coefficients."""
    f = polynomial(field, [*coefficients, 1])
    return integers(f(x) for x in elements(field, range(2**field.m)))
