"""The roots of a polynomial."""

from collections.abc import Iterable

from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fields import integers, polynomial


def roots(field: Field, coefficients: Iterable[int]) -> list[int]:
    """The distinct roots, ascending, of the monic polynomial with these low coefficients."""
    return sorted(integers(polynomial(field, [*coefficients, 1]).roots(multiplicities=False)))
