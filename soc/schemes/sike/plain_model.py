"""The scheme on FLINT's fields and the cores' formulas, for tools that must work without Sage."""

from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import shake_256
from operator import xor
from typing import Any

import flint

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.sike import curves
from litepqc.cores.sike.curves import Curve, Element, Point
from litepqc.cores.sike.params import ParameterSet, Side


@cache
def _field(p: int) -> Any:  # noqa: ANN401 - FLINT's stubs lack its contexts
    library: Any = flint
    return library.fq_default_ctx(modulus=library.fmpz_mod_poly_ctx(p)([1, 0, 1]))


def elements(params: ParameterSet, numbers: Sequence[int]) -> list[Element]:
    return [_field(params.p)([*numbers[k : k + 2]]) for k in range(0, len(numbers), 2)]


def numbers(values: Iterable[Element]) -> list[int]:
    return [int(part) for each in values for part in each.to_list()]


def ladder(curve: Curve, p: Point, difference: Point, q: Point, bits: Iterable[int]) -> Point:
    for bit in bits:
        if bit:
            p = curves.added(q, p, difference)
        else:
            difference = curves.added(q, difference, p)
        q = curves.doubled(q, curve)
    return p


def _walk(curve: Curve, degrees: Sequence[int], points: list[Point]) -> tuple[Curve, list[Point]]:
    """The last of the `points` generates the kernel, and the others are taken along."""
    *carried, kernel = points
    if len(degrees) == 1:
        images = [curves.IMAGES[degrees[0]](each, kernel, kernel.z**2) for each in carried]
        return curves.QUOTIENTS[degrees[0]](kernel), images
    half = len(degrees) // 2
    for degree in degrees[half:]:
        kernel = curves.MULTIPLES[degree](kernel, curve)
    curve, points = _walk(curve, degrees[:half], [*points, kernel])
    return _walk(curve, degrees[half:], points)


def _quotient(
    params: ParameterSet, side: Side, scalar: bytes, xs: Sequence[int]
) -> tuple[Curve, list[Point]]:
    """`xs` has a basis, and then any points to take along."""
    [one], k = elements(params, [1, 0]), int.from_bytes(scalar, "little")
    p, q, difference, *carried = (Point(x, one) for x in elements(params, xs))
    curve = curves.curve_through(p.x, q.x, difference.x)
    bits = (k >> place & 1 for place in range(params.scalar_bits(side)))
    return _walk(curve, params.degrees(side), [*carried, ladder(curve, p, difference, q, bits)])


def _divided(params: ParameterSet, fractions: Iterable[tuple[Element, Element]]) -> bytes:
    """Dividing by zero gives zero, as in the cores."""
    quotients = (bottom if bottom.is_zero() else top / bottom for top, bottom in fractions)
    return joined(numbers(quotients), params.number_bytes)


def public(params: ParameterSet, side: Side, scalar: bytes) -> bytes:
    bases = params.basis(side) + params.basis(3 if side == 2 else 2)
    return _divided(params, _quotient(params, side, scalar, [k for x in bases for k in x])[1])


def shared(params: ParameterSet, side: Side, scalar: bytes, key: bytes) -> bytes:
    curve, _ = _quotient(params, side, scalar, cut(key, params.number_bytes))
    return _divided(params, [curves.j_invariant(curve)])


def keygen(params: ParameterSet, seed: bytes) -> tuple[bytes, bytes]:
    cleared = seed[:-1] + bytes([seed[-1] & 0xFF >> -params.scalar_bits(3) % 8])
    public_key = public(params, 3, cleared[params.message_bytes :])
    return public_key, cleared + public_key


def _scalar(params: ParameterSet, message: bytes, public_key: bytes) -> bytes:
    return shake_256(message + public_key).digest(params.scalar_bytes(2))


def _hash(params: ParameterSet, octets: bytes) -> bytes:
    return shake_256(octets).digest(params.message_bytes)


def encapsulate(params: ParameterSet, public_key: bytes, message: bytes) -> tuple[bytes, bytes]:
    scalar = _scalar(params, message, public_key)
    pad = _hash(params, shared(params, 2, scalar, public_key))
    ciphertext = public(params, 2, scalar) + bytes(map(xor, message, pad))
    return ciphertext, _hash(params, message + ciphertext)


def decapsulate(params: ParameterSet, secret_key: bytes, ciphertext: bytes) -> bytes:
    size, start = params.message_bytes, params.seed_bytes
    pad = _hash(params, shared(params, 3, secret_key[size:start], ciphertext[:-size]))
    message = bytes(map(xor, ciphertext[-size:], pad))
    is_valid = public(params, 2, _scalar(params, message, secret_key[start:])) == ciphertext[:-size]
    return _hash(params, (message if is_valid else secret_key[:size]) + ciphertext)
