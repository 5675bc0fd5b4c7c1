"""What a private key says about each position."""

from collections.abc import Iterable

from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fields import elements, integers, polynomial


def columns(field: Field, goppa: Iterable[int], ordering: Iterable[int]) -> list[tuple[int, int]]:
    """α and 1/g(α) at each position, with 1/0 = 0. α is the entry of π with its bits reversed."""
    g = polynomial(field, [*goppa, 1])
    alphas = [int(f"{entry:0{field.m}b}"[::-1], 2) for entry in ordering]
    scales = integers(g(alpha) and 1 / g(alpha) for alpha in elements(field, alphas))
    return list(zip(alphas, scales, strict=True))
