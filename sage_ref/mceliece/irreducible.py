"""The standard's Irreducible: the minimal polynomial of an element of GF(2^m)[y] / F(y)."""

from collections.abc import Sequence

from litepqc.cores.mceliece.params import Code
from litepqc.sage_ref.mceliece.fields import elements, extension_field, integers
from litepqc.sage_ref.mceliece.gfm_systemizer import solve


def irreducible(code: Code, beta: Sequence[int]) -> list[int] | None:
    """The t low coefficients of the minimal polynomial g of β, or None if its degree is below t."""
    element = extension_field(code)(elements(code.field, beta))
    return solve(code.field, [integers(power.list()) for power in element.powers(code.t + 1)])
