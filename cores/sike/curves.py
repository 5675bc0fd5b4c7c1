"""The formulas of Montgomery curves, on x alone and without division.

They use only +, −, * and squares, so they work on traced elements as on those of any GF(p²).
"""

from typing import Any, NamedTuple

Element = Any


class Point(NamedTuple):
    """Its x is `x` / `z`."""

    x: Element
    z: Element

    @property
    def plus(self) -> Element:
        return self.x + self.z

    @property
    def minus(self) -> Element:
        return self.x - self.z


class Curve(NamedTuple):
    """y² = x³ + A·x² + x, where `a` / `c` = (A + 2) / 4."""

    a: Element
    c: Element


def doubled(point: Point, curve: Curve) -> Point:
    four_xz, scaled = point.plus**2 - point.minus**2, curve.c * point.minus**2
    return Point(scaled * point.plus**2, four_xz * (scaled + curve.a * four_xz))


def quadrupled(point: Point, curve: Curve) -> Point:
    return doubled(doubled(point, curve), curve)


def tripled(point: Point, curve: Curve) -> Point:
    upper, lower = curve.a * point.plus**2, (curve.a - curve.c) * point.minus**2
    even = upper * point.plus**2 - lower * point.minus**2
    odd = (upper - lower) * ((2 * point.x) ** 2 - (point.plus**2 + point.minus**2))
    return Point(point.x * (even - odd) ** 2, point.z * (even + odd) ** 2)


def _crossed(point: Point, other: Point) -> Point:
    """Twice X·x − Z·z and twice X·z − Z·x, by two products."""
    first, second = point.minus * other.plus, point.plus * other.minus
    return Point(first + second, first - second)


def added(point: Point, other: Point, difference: Point) -> Point:
    """Given their sum in place of their `difference`, it gives the difference."""
    cross = _crossed(point, other)
    return Point(difference.z * cross.x**2, difference.x * cross.z**2)


def quotient_2(kernel: Point) -> Curve:
    """Each of these three gives the curve that an isogeny of its degree leads to."""
    return Curve(kernel.z**2 - kernel.x**2, kernel.z**2)


def quotient_3(kernel: Point) -> Curve:
    """A + 2 is to A − 2 as (X − Z)(3X + Z)³ is to (X + Z)(3X − Z)³. Three squares give all."""
    plus, minus, twice = kernel.plus**2, kernel.minus**2, (2 * kernel.x) ** 2
    above = (twice - plus) * (2 * (twice + plus) - minus)
    below = (twice - minus) * (2 * (twice + minus) - plus)
    return Curve(above, above - below)


def quotient_4(kernel: Point) -> Curve:
    return Curve((kernel.x**2) ** 2, (kernel.z**2) ** 2)


def image_2(point: Point, kernel: Point, _: Element) -> Point:
    cross = _crossed(point, kernel)
    return Point(point.x * cross.x, point.z * cross.z)


def image_3(point: Point, kernel: Point, _: Element) -> Point:
    cross = _crossed(point, kernel)
    return Point(point.x * cross.x**2, point.z * cross.z**2)


def image_4(point: Point, kernel: Point, z_squared: Element) -> Point:
    """The last argument is the square of the kernel's Z, which all images share."""
    cross, term = _crossed(point, kernel), point.plus * point.minus * (4 * z_squared)
    return Point(cross.x**2 * (cross.x**2 + term), cross.z**2 * (cross.z**2 - term))


QUOTIENTS = {2: quotient_2, 3: quotient_3, 4: quotient_4}
IMAGES = {2: image_2, 3: image_3, 4: image_4}
MULTIPLES = {3: tripled, 4: quadrupled}


def curve_through(u: Element, v: Element, w: Element) -> Curve:
    """The one on which these are the x of two points and of their difference."""
    pairs = u * v + (u + v) * w
    return Curve((pairs - 1) ** 2 - 4 * (u * v) * w * (u + v + w - 2), 16 * (u * v) * w)


def j_invariant(curve: Curve) -> tuple[Element, Element]:
    """Its numerator and its denominator."""
    product = curve.a * (curve.a - curve.c)
    root = 16 * product + curve.c**2
    return 16 * root * root**2, product * (curve.c**2) ** 2
