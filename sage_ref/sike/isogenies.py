"""Walks on whole curves, with Sage's fields and the curves and isogenies of its PARI."""

from collections.abc import Sequence
from functools import cache
from math import prod

from litepqc.cores.sike.params import STARTING_A, ParameterSet, Side
from litepqc.sage_ref.sagemath import SageObject, sage

pari = sage.pari


class NoBasisError(ValueError):
    """Three elements are no public key that a walk could have given."""


@cache
def field(params: ParameterSet) -> SageObject:
    return sage.GF((params.p, 2), "i", modulus=[1, 0, 1])


def curve(a: SageObject) -> SageObject:
    """y² = x³ + a·x² + x"""
    if a**2 == 4:
        raise NoBasisError("the curve is singular")
    return pari.ellinit([0, a, 0, 1, 0])


def lifted(on: SageObject, x: SageObject) -> SageObject:
    """Either of the points that have this x."""
    if not (ys := on.ellordinate(x)):
        raise NoBasisError("the curve has no such point")
    return pari([x, ys[0]])


def combination(on: SageObject, basis: Sequence[SageObject], k: int) -> SageObject:
    """P + k·Q, from x(P), x(Q) and x(P − Q)."""
    p, q = (lifted(on, x) for x in basis[:2])
    return on.elladd(p, on.ellmul(q, k if on.ellsub(p, q)[0] == basis[2] else -k))


def step(degree: int, a: SageObject, t: SageObject, xs: Sequence[SageObject]) -> list[SageObject]:
    """The next a, and the images of `xs`, for the kernel whose generator has `t` as its x.

    Of all the isomorphic curves, the specification fixes these.
    """
    ratios = [(t * x - 1) / (x - t) for x in xs]
    pairs = list(zip(xs, ratios, strict=True))
    if degree == 2:
        return [2 - 4 * t**2, *(x * ratio for x, ratio in pairs)]
    if degree == 3:
        return [(a * t - 6 * t**2 + 6) * t, *(x * ratio**2 for x, ratio in pairs)]
    u = t**2 + 1
    return [4 * t**4 - 2, *(x * r**2 * (u * x - 2 * t) / (u - 2 * t * x) for x, r in pairs)]


def public(params: ParameterSet, side: Side, k: int) -> list[SageObject]:
    """The images of the other side's basis."""
    elements, degrees = field(params), params.degrees(side)
    bases = {each: [pari(elements(list(x))) for x in params.basis(each)] for each in (2, 3)}
    a, carried = pari(elements(STARTING_A)), bases[5 - side]
    generator = combination(curve(a), bases[side], k)[0]
    for done, degree in enumerate(degrees[:-1], 1):
        t = curve(a).ellmul(lifted(curve(a), generator), prod(degrees[done:]))[0]
        a, generator, *carried = step(degree, a, t, [generator, *carried])
    return [elements(x) for x in step(degrees[-1], a, generator, carried)[1:]]


def shared(params: ParameterSet, side: Side, k: int, key: Sequence[SageObject]) -> SageObject:
    """The j-invariant. No form of the curves matters to it, so Vélu's formulas will do."""
    u, v, w = key
    if not u * v * w:
        raise NoBasisError("a point has the order 2")
    on, degrees = (
        curve((u * v + u * w + v * w - 1) ** 2 / (4 * u * v * w) - u - v - w),
        params.degrees(side),
    )
    generator, order = combination(on, key, k), prod(degrees)
    if len(on.ellmul(generator, order)) > 1 or len(on.ellmul(generator, order // side)) == 1:
        raise NoBasisError("the kernel has the wrong order")
    for done in range(1, len(degrees) + 1):
        image, isogeny = on.ellisogeny(on.ellmul(generator, prod(degrees[done:])))
        on, generator = image.ellinit(), isogeny.ellisogenyapply(generator)
    return field(params)(on.j())
