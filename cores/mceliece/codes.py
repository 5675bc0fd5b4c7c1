"""A code for any m, t and n, with polynomials that are the same on every machine."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from flint import (
    fq_default,
    fq_default_ctx,
    fq_default_poly,
    fq_default_poly_ctx,
)

from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, Code, ParameterSet, check_sizes

Extension = tuple[tuple[int, int], ...]
"""The low terms of F(y), as in a `Code`."""
Search = Callable[[Field, int], Extension]
"""`first_extension`, or something that remembers its results."""

_SIZE = re.compile(r"([mtn])=([0-9]{1,9})")


def find_set(name: str, search: Search | None = None) -> ParameterSet:
    """The set with a name such as `m=11,t=50,n=2048`, which may end in `f`, `pc` or `pcf`.

    With the sizes of a standard code it is the standard's set, under the standard's name.
    """
    name = "".join(name.lower().split())
    plain = name.removesuffix("f").removesuffix("pc")
    form, parts = name[len(plain) :], [_SIZE.fullmatch(part) for part in plain.split(",")]
    sizes = {part[1]: int(part[2]) for part in parts if part}
    if len(parts) != 3 or len(sizes) != 3:
        raise ValueError("give m, t and n once each, as in m=11,t=50,n=2048")
    code = find_code(**sizes, search=search)
    for standard, known in CODES.items():
        if known == code and standard + form in PARAMETER_SETS:
            return PARAMETER_SETS[standard + form]
        if known == code:
            raise ValueError(f"that is {standard}, which has no {form} form")
    name = f"m={code.m},t={code.t},n={code.n}{form}"
    return ParameterSet(name, code, form.endswith("f"), form.startswith("pc"))


def find_code(m: int, t: int, n: int, search: Search | None = None) -> Code:
    """The standard's code if there is one, or else the one that docs/reference/sets.md defines.

    Keys depend on every choice that is made here, so none may change.
    """
    check_sizes(m, t, n)
    for code in CODES.values():
        if (code.m, code.t, code.n) == (m, t, n):
            return code
    field, k = Field.of_degree(m), n - m * t
    mu = next(mu for mu in (32, 16, 8, 4, 2) if mu < m * t and mu <= max(k, 2))
    return Code(field, t, n, (search or first_extension)(field, t), mu, 2 * mu if mu <= k else mu)


@cache
def first_extension(field: Field, t: int) -> Extension:
    """The first irreducible F(y) of degree `t`. For the largest t, the search takes minutes."""
    # FLINT is fastest in a copy of the field with a modulus of its own, where z is a root of ours.
    ring = fq_default_poly_ctx(fq_default_ctx(2, field.m, fq_type="FQ_ZECH"))
    z, _ = ring(_bits(field.modulus)).roots()[0]
    for b, c in _candidates(t, 2**field.m):
        degrees = [k + 1 for k in reversed(range(b.bit_length())) if b >> k & 1]
        if _is_irreducible(ring, t, degrees, ring(_bits(c))(z)):
            return (*((degree, 1) for degree in degrees), (0, c))
    raise ValueError(f"no irreducible polynomial of degree t={t} was found for m={field.m}")


def _candidates(t: int, q: int) -> Iterator[tuple[int, int]]:
    """Each b and c for F(y) = y^t + y·b(y) + c, where b is binary. Small ones cost least logic."""
    for total in range(2, 2 ** (t - 1) + q):
        for b in range(max(1, total - q + 1), min(total, 2 ** (t - 1))):
            yield b, total - b


def _is_irreducible(ring: fq_default_poly_ctx, t: int, degrees: list[int], c: fq_default) -> bool:
    """Ben-Or's test of F = y^t + c + the sum of y^k for k in `degrees`.

    F has a factor whose degree divides d if it shares one with y^(q^d) − y. Most candidates have a
    tiny factor, so unlike FLINT's own test this one stops at the smallest.
    """
    y = ring.gen()
    f = sum((y**k for k in degrees), y**t + c)
    roots = [c]  # The square root of c, its square root, and so on until c is reached again.
    for _ in range(ring.base_field().degree()):
        roots.append(roots[-1].sqrt())

    def reduced(p: fq_default_poly, constant: fq_default) -> fq_default_poly:
        """`p` modulo F with `constant` in place of c. F is so sparse that shifts beat division."""
        while p.degree() >= t:
            high = p.right_shift(t)
            p = sum((high.left_shift(k) for k in degrees), p.truncate(t) + high * constant)
        return p

    power, product = y, ring.one()
    for d in range(1, t // 2 + 1):
        # To square p(y) is to form p(y²) and square its coefficients. We leave those as they are,
        # and take the root of F's instead. After the m squarings of a q-th power, both agree again.
        for root in roots[1:]:
            power = reduced(power.inflate(2), root)
        product = reduced(product * (power - y), c)
        # A gcd costs as much as many products, so it is taken only when d has doubled.
        if (d.bit_count() == 1 or d == t // 2) and not f.gcd(product).is_one():
            return False
    return True


def _bits(number: int) -> Any:  # noqa: ANN401 - FLINT's stubs refuse the lists that it takes
    return [number >> k & 1 for k in range(number.bit_length())]
