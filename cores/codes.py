"""A code for any m, t and n, with polynomials that are the same on every machine."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Any

from flint import (
    fmpz_mod_poly,
    fmpz_mod_poly_ctx,
    fq_default_ctx,
    fq_default_poly,
    fq_default_poly_ctx,
)

from litepqc.cores.gf import Field
from litepqc.cores.params import CODES, PARAMETER_SETS, Code, ParameterSet, check_sizes

_SIZE = re.compile(r"([mtn])=([0-9]{1,9})")


def find_set(name: str) -> ParameterSet:
    """The set with a name such as `m=11,t=50,n=2048`, which may end in `f`, `pc` or `pcf`.

    With the sizes of a standard code it is the standard's set, under the standard's name.
    """
    name = "".join(name.lower().split())
    plain = name.removesuffix("f").removesuffix("pc")
    form, parts = name[len(plain) :], [_SIZE.fullmatch(part) for part in plain.split(",")]
    sizes = {part[1]: int(part[2]) for part in parts if part}
    if len(parts) != 3 or len(sizes) != 3:
        raise ValueError("give m, t and n once each, as in m=11,t=50,n=2048")
    code = find_code(**sizes)
    for standard, known in CODES.items():
        if known == code and standard + form in PARAMETER_SETS:
            return PARAMETER_SETS[standard + form]
        if known == code:
            raise ValueError(f"that is {standard}, which has no {form} form")
    name = f"m={code.m},t={code.t},n={code.n}{form}"
    return ParameterSet(name, code, form.endswith("f"), form.startswith("pc"))


@cache
def find_code(m: int, t: int, n: int) -> Code:
    """The standard's code if there is one, or else the one that docs/codes.md defines.

    Keys depend on every choice that is made here, so none may change.
    """
    check_sizes(m, t, n)
    for code in CODES.values():
        if (code.m, code.t, code.n) == (m, t, n):
            return code
    field, k = first_field(m), n - m * t
    mu = next(mu for mu in (32, 16, 8, 4, 2) if mu < m * t and mu <= max(k, 2))
    return Code(field, t, n, _first_extension(field, t), mu, 2 * mu if mu <= k else mu)


def first_field(m: int) -> Field:
    """GF(2^m) by the irreducible polynomial that is the least number."""
    return Field(next(f for f in count(2**m + 1, 2) if _binary(f).is_irreducible()))


def _first_extension(field: Field, t: int) -> tuple[tuple[int, int], ...]:
    # FLINT is fastest in a copy of the field with a modulus of its own, where z is a root of ours.
    ring, q = fq_default_poly_ctx(fq_default_ctx(2, field.m, fq_type="FQ_ZECH")), 2**field.m
    z, _ = ring(_bits(field.modulus)).roots()[0]
    y = ring.gen()
    for b, c in _candidates(t, q):
        if _is_irreducible(y**t + y * ring(_bits(b)) + ring(_bits(c))(z), q):
            return (*((k + 1, 1) for k in reversed(range(t - 1)) if b >> k & 1), (0, c))
    raise ValueError(f"no irreducible polynomial of degree t={t} was found for m={field.m}")


def _candidates(t: int, q: int) -> Iterator[tuple[int, int]]:
    """Each b and c for F(y) = y^t + y·b(y) + c, where b is binary. Small ones cost least logic."""
    for total in range(2, 2 ** (t - 1) + q):
        for b in range(max(1, total - q + 1), min(total, 2 ** (t - 1))):
            yield b, total - b


def _is_irreducible(f: fq_default_poly, q: int) -> bool:
    """Ben-Or's test. Unlike FLINT's own it stops at the smallest factor, which is mostly tiny."""
    power = y = f.context().gen()
    for _ in range(f.degree() // 2):
        power = power.pow_mod(q, f)
        if not f.gcd(power - y).is_one():
            return False
    return True


def _bits(number: int) -> Any:  # noqa: ANN401 - FLINT's stubs refuse the lists that it takes
    return [number >> k & 1 for k in range(number.bit_length())]


def _binary(number: int) -> fmpz_mod_poly:
    return fmpz_mod_poly_ctx(2)(_bits(number))
