"""The syndromes of a word in the Goppa code of g², which is also the code of g."""

from collections.abc import Iterable, Sequence

from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fields import elements, galois_field, integers, polynomial


def syndromes(field: Field, goppa: Sequence[int], alphas: Iterable[int]) -> list[int]:
    """S_j = Σ α^j / g(α)² for j < 2t, over the support elements at which the word has a one.

    `goppa` holds the t low coefficients of g. A root of g, which no valid key has, adds nothing.
    """
    g = polynomial(field, [*goppa, 1])
    terms = [(alpha, g(alpha) ** -2) for alpha in elements(field, alphas) if g(alpha)]
    zero = galois_field(field).zero()
    return integers(
        sum((alpha**j * weight for alpha, weight in terms), zero) for j in range(2 * len(goppa))
    )
