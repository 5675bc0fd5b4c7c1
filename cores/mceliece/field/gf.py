"""Multiplication in GF(2^m). Bit k of an element is its coefficient of z^k.

Many elements side by side are kept *bit-sliced*: a vector is m planes, and bit j of plane k is bit
k of lane j. The gates are the same as for separate elements, but a simulator evaluates all lanes
in one machine word.
"""

from collections.abc import Sequence
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import reduce
from typing import Any

from amaranth import Cat, Const, Elaboratable, Fragment, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import xor

Planes = Sequence[Value]

_tallies = ContextVar[list[int]]("tallies")


@dataclass(frozen=True)
class Field:
    """GF(2)[z] / f(z), where `modulus` holds the coefficients of an irreducible f.

    So `Field(0b111)` is GF(4), and `Field.of_degree(7)` is GF(2^7). The methods work on integers,
    for constants computed during elaboration.
    """

    modulus: int

    def __post_init__(self) -> None:
        if self.modulus < 0b111 or self.modulus % 2 == 0:
            raise ValueError(f"modulus {self.modulus:#x} needs degree >= 2 and a constant term")

    @classmethod
    def of_degree(cls, m: int) -> "Field":
        """GF(2^m), by the irreducible polynomial that is the least number."""
        if m < 2:
            raise ValueError(f"a field's degree must be at least 2, not {m}")
        return cls(next(f for f in range(2**m + 1, 2 ** (m + 1), 2) if _is_irreducible(f)))

    def __str__(self) -> str:
        return f"GF(2^{self.m})"

    @property
    def m(self) -> int:
        return self.modulus.bit_length() - 1

    def multiply(self, a: int, b: int) -> int:
        result = 0
        for k in reversed(range(self.m)):
            result <<= 1
            result ^= (result >> self.m) * self.modulus ^ (b >> k & 1) * a
        return result

    def power(self, a: int, exponent: int) -> int:
        result = 1
        for k in reversed(range(exponent.bit_length())):
            result = self.multiply(result, result)
            if exponent >> k & 1:
                result = self.multiply(result, a)
        return result

    def inverse(self, a: int) -> int:
        return self.power(a, 2**self.m - 2)

    def evaluate(self, coefficients: Sequence[int], x: int) -> int:
        """The value at `x` of a polynomial, whose constant term comes first."""
        return reduce(lambda value, c: self.multiply(value, x) ^ c, reversed(coefficients), 0)

    def vector(self, lanes: int) -> data.ArrayLayout:
        """The layout of a bit-sliced vector: item k is plane k."""
        return data.ArrayLayout(lanes, self.m)


def _is_irreducible(modulus: int) -> bool:
    from flint import fmpz_mod_poly_ctx  # It is slow to import, and the standard's codes need none.

    bits: Any = [modulus >> k & 1 for k in range(modulus.bit_length())]
    return fmpz_mod_poly_ctx(2)(bits).is_irreducible()


def linear(x: Value, images: Sequence[int]) -> Value:
    """The GF(2)-linear map that takes bit k of `x` to `images[k]`."""
    return xor(Mux(x[k], image, 0) for k, image in enumerate(images))


def square(field: Field, x: Value, times: int = 1) -> Value:
    """x^(2^times), which is linear in x."""
    return linear(x, [field.power(1 << k, 1 << times) for k in range(field.m)])


def planes(vector: Any) -> list[Value]:  # noqa: ANN401 - layout fields are untyped
    """The planes of a view whose layout is `Field.vector`."""
    return list(vector)


def broadcast(x: Value, lanes: int) -> list[Value]:
    """The element `x` in every lane."""
    return [Mux(x[k], Const(2**lanes - 1, lanes), 0) for k in range(len(x))]


def lane(vector: Planes, index: Value | int) -> Value:
    """One element of a vector."""
    return Cat(plane.bit_select(index, 1) for plane in vector)


def shift_in(vector: Planes, x: Value) -> list[Value]:
    """`vector` moved one lane down, with the element `x` in its top lane."""
    return [Cat(plane[1:], x[k]) for k, plane in enumerate(vector)]


class Multiplication:
    """A way to multiply in one cycle. A subclass needs only `product`, which makes the others."""

    def product(self, m: Module, field: Field, a: Value, b: Value) -> Value:
        raise NotImplementedError

    def products(self, m: Module, field: Field, a: Planes, b: Planes) -> list[Value]:
        found = [Signal(field.m, name=f"product_{j}") for j in range(len(a[0]))]
        for j, each in enumerate(found):
            m.d.comb += each.eq(self.product(m, field, lane(a, j), lane(b, j)))
        return [Cat(each[k] for each in found) for k in range(field.m)]

    def scale(self, m: Module, field: Field, x: Value, word: Planes) -> list[Value]:
        return self.products(m, field, broadcast(x, len(word[0])), word)

    def dot(self, m: Module, field: Field, a: Planes, b: Planes) -> Value:
        return Cat(plane.xor() for plane in self.products(m, field, a, b))


class Schoolbook(Multiplication):
    """Every bit times every bit. Each form is written out, so that its lanes share gates."""

    def product(self, m: Module, field: Field, a: Value, b: Value) -> Value:
        wide = Signal(2 * field.m - 1)
        m.d.comb += wide.eq(xor(Mux(b[k], a, 0) << k for k in range(field.m)))
        carries = [field.power(2, k) for k in range(field.m, len(wide))]
        result = Signal(field.m)
        m.d.comb += result.eq(wide[: field.m] ^ linear(wide[field.m :], carries))
        return result

    def products(self, m: Module, field: Field, a: Planes, b: Planes) -> list[Value]:
        wide = [Signal(len(a[0]), name=f"degree_{k}") for k in range(2 * field.m - 1)]
        for k, plane in enumerate(wide):
            m.d.comb += plane.eq(_coefficient(a, b, k))
        images = [field.power(2, k) for k in range(len(wide))]
        return [
            xor(plane for plane, image in zip(wide, images, strict=True) if image >> k & 1)
            for k in range(field.m)
        ]

    def scale(self, m: Module, field: Field, x: Value, word: Planes) -> list[Value]:
        """The lanes share the reduction, as the multiples x·z^j."""
        multiples = [Signal(field.m, name=f"multiple_{j}") for j in range(field.m)]
        for j, multiple in enumerate(multiples):
            m.d.comb += multiple.eq(linear(x, [field.power(2, j + k) for k in range(field.m)]))
        scaled = Signal(field.vector(len(word[0])))
        for k, plane in enumerate(planes(scaled)):
            m.d.comb += plane.eq(xor(Mux(multiples[j][k], word[j], 0) for j in range(field.m)))
        return planes(scaled)

    def dot(self, m: Module, field: Field, a: Planes, b: Planes) -> Value:
        """The products are summed before they are reduced."""
        wide = Signal(2 * field.m - 1)
        m.d.comb += wide.eq(Cat(_coefficient(a, b, k).xor() for k in range(len(wide))))
        return linear(wide, [field.power(2, k) for k in range(len(wide))])


def _coefficient(a: Planes, b: Planes, k: int) -> Value:
    """That of z^k in each lane's product, before it is reduced."""
    return xor(a[i] & b[k - i] for i in range(len(a)) if 0 <= k - i < len(b))


MULTIPLICATION: Multiplication = Schoolbook()
"""It makes every product of two variables in every core. Put your own here to replace them all."""


def product(m: Module, field: Field, a: Value, b: Value) -> Value:
    """The product of two elements."""
    return _tallied(1).product(m, field, a, b)


def products(m: Module, field: Field, a: Planes, b: Planes) -> list[Value]:
    """The products of two vectors, lane by lane."""
    return _tallied(len(a[0])).products(m, field, a, b)


def scale(m: Module, field: Field, x: Value, word: Planes) -> list[Value]:
    """`x` times every lane."""
    return _tallied(len(word[0])).scale(m, field, x, word)


def dot(m: Module, field: Field, a: Planes, b: Planes) -> Value:
    """The sum of the lanes' products."""
    return _tallied(len(a[0])).dot(m, field, a, b)


def _tallied(multipliers: int) -> Multiplication:
    _tallies.get([]).append(multipliers)
    return MULTIPLICATION


def multipliers_in(core: Elaboratable) -> int:
    """How many it takes to elaborate `core`."""
    counts, context = list[int](), copy_context()
    context.run(_tallies.set, counts)
    context.run(Fragment.get, core, None)
    return sum(counts)


class Multiplier(wiring.Component):
    """Multiplies in `field`: one product per cycle, latency one cycle for any operands.

    It is a register behind one product of `MULTIPLICATION`, which makes the other cores' too.

    Ports:
        i: Operands `a` and `b`.
        o: Their product, held until accepted.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, field: Field) -> None:
        self.field = field
        operands = data.StructLayout({"a": field.m, "b": field.m})
        self.longest_pause = 1
        super().__init__({"i": In(stream.Signature(operands)), "o": Out(stream.Signature(field.m))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        result = product(m, self.field, self.i.payload.a, self.i.payload.b)
        m.d.comb += self.i.ready.eq(self.o.ready | ~self.o.valid)
        with m.If(self.i.ready):
            m.d.sync += [self.o.valid.eq(self.i.valid), self.o.payload.eq(result)]
        return m
