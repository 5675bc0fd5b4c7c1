"""The first half of the Gao-Mateer FFT: twisting and radix conversion.

Level 0 of the recursion writes f(x) = f0(x² + x) + x·f1(x² + x), and so pairs the points that
differ in bit 0. The next level *twists* f0 and f1, which scales their variable so that points that
differ in bit 1 now differ by 1, and converts again. After `depth` levels only constants are left.
"""

from dataclasses import dataclass
from typing import Any

from amaranth import Array, Cat, EnableInserter, Module, Mux, Signal, Value
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import increment
from litepqc.cores.mceliece.field.gf import Field, product


@dataclass(frozen=True)
class Level:
    """One level of the recursion. Its variable is a GF(2)-linear function of the point."""

    twist: int
    basis: list[int]
    """The variable's value at each point z^k, after the twist."""


def levels(field: Field, depth: int) -> list[Level]:
    result, basis = [], [1 << k for k in range(field.m)]
    for k in range(depth):
        twist = basis[k]
        basis = [field.multiply(x, field.inverse(twist)) for x in basis]
        result.append(Level(twist, basis))
        basis = [field.multiply(x, x) ^ x for x in basis]
    return result


class RadixConverter(wiring.Component):
    """Takes a polynomial of 2^`depth` coefficients down to the constants of the recursion.

    The coefficients flow through the logic of one level `depth` − 1 times, or once
    through that many copies of it if `unrolled`. Each trip takes a little over 2^`depth` cycles.

    Ports:
        i: The coefficients, highest first.
        o: The constants, highest index first. Bit k of the index chooses f0 or f1 at level k.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, field: Field, depth: int, *, unrolled: bool) -> None:
        if not 2 <= depth <= field.m:
            raise ValueError(f"depth must be from 2 to {field.m}, not {depth}")
        self.field, self.depth, self.unrolled = field, depth, unrolled
        self._term = data.StructLayout({"value": field.m, "index": depth, "valid": 1})
        super().__init__({"i": In(stream.Signature(field.m)), "o": Out(stream.Signature(field.m))})

    def elaborate(self, platform: object) -> Any:  # noqa: ANN401 - `EnableInserter` wraps it
        m = Module()
        size, trips = 2**self.depth, 1 if self.unrolled else self.depth - 1
        index, trip = Signal(self.depth, init=size - 1), Signal(range(trips))
        advance = self.o.ready | ~self.o.valid

        term = fetched = Signal(self._term)
        m.d.sync += [fetched.value.eq(self.i.payload), fetched.index.eq(index), fetched.valid.eq(0)]
        for level in range(self.depth - 1) if self.unrolled else [trip]:
            term = self._level(m, term, level)
        m.d.comb += [
            self.o.payload.eq(term.value),
            self.o.valid.eq(term.valid & (trip == trips - 1)),
        ]

        if trips > 1:
            m.submodules.terms = terms = memory.Memory(shape=self.field.m, depth=size, init=[])
            read, write = terms.read_port(domain="comb"), terms.write_port()
            m.d.comb += [
                read.addr.eq(index),
                write.addr.eq(term.index),
                write.data.eq(term.value),
                write.en.eq(term.valid),
            ]
            with m.If(trip != 0):
                m.d.sync += fetched.value.eq(read.data)

        with m.FSM():
            with m.State("FETCH"):
                m.d.comb += self.i.ready.eq(advance & (trip == 0))
                with m.If(self.i.valid | (trip != 0)):
                    m.d.sync += [fetched.valid.eq(1), index.eq(index - 1)]
                    with m.If(index == 0):
                        m.next = "DRAIN"
            with m.State("DRAIN"), m.If(term.valid & (term.index == 0)):
                increment(m, trip, trips)
                m.next = "FETCH"
        return EnableInserter(advance)(m)

    def _convert(self, m: Module, term: "data.View[Any]", level: Value | int) -> Value:
        """Radix conversion of the 2^`level` polynomials whose coefficients are interleaved.

        Step k divides each block of 4n = 2^(k+2) coefficients by x^2n + x^n. In long division the
        two middle quarters of a block gain the result that came n words earlier.
        """
        value, width = term.value, self.field.m
        for k in reversed(range(self.depth - 1)):
            earlier = Signal(width << k, name=f"earlier_{k}")
            middle = (term.index[k] ^ term.index[k + 1]) & (level <= k)
            value ^= Mux(middle, earlier[-width:], 0)
            with m.If(term.valid):
                m.d.sync += earlier.eq(Cat(value, earlier))
        return value

    def _twist(self, index: Value, level: Value | int) -> Value:
        """The factor that twists a coefficient: the level's twist to the power of its degree."""
        powers = [0, 0]  # A level that has n powers keeps them from address n on.
        for each in reversed(levels(self.field, self.depth)[1:]):
            powers += [self.field.power(each.twist, degree) for degree in range(len(powers))]
        return Array(powers)[(Cat(index, 1) >> level)[: self.depth]]

    def _level(self, m: Module, term: "data.View[Any]", level: Value | int) -> "data.View[Any]":
        """Two pipeline stages: the conversion of `level`, and the twist of the next."""
        converted, twisted = Signal(self._term), Signal(self._term)
        factor = Signal(self.field.m, reset_less=True)
        m.d.sync += [
            converted.eq(term),
            converted.value.eq(self._convert(m, term, level)),
            factor.eq(self._twist(term.index, level + 1)),
            twisted.eq(converted),
            twisted.value.eq(product(m, self.field, converted.value, factor)),
        ]
        return twisted
