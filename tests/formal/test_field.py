"""The arithmetic of the standard's two fields, for all operands."""

import pytest
from amaranth import Cat, Module, Mux, Signal

from litepqc.cores.mceliece.field import gf
from litepqc.cores.mceliece.field.inverter import Inverter
from litepqc.cores.mceliece.params import CODES
from tests.formal.prover import can_be_high

each_field = pytest.mark.parametrize(
    "field", sorted({code.field for code in CODES.values()}, key=str), ids=lambda f: f"m={f.m}"
)


def by_horner(m, modulus, a, b):
    """The product by its definition, with one reduction for each bit of `b`."""
    total = 0
    for bit in reversed(list(b)):
        doubled, following = Signal(len(a) + 1), Signal(len(a))
        m.d.comb += doubled.eq(total << 1)
        m.d.comb += following.eq(doubled ^ Mux(doubled[-1], modulus, 0) ^ Mux(bit, a, 0))
        total = following
    return total


def mistakes(field, modulus):
    m, a, b = Module(), Signal(field.m), Signal(field.m)
    m.d.sync += Signal().eq(1)
    right = by_horner(m, modulus, a, b)
    lanes = gf.products(m, field, [*map(Cat, a, b)], [*map(Cat, b, b)])
    wrong = [
        gf.product(m, field, a, b) != right,
        gf.lane(lanes, 0) != right,
        gf.lane(lanes, 1) != by_horner(m, modulus, b, b),
        gf.square(field, b) != by_horner(m, modulus, b, b),
    ]
    return can_be_high(m, [a, b], *wrong, cycles=1)


@each_field
def test_products_and_squares(field):
    assert not any(mistakes(field, field.modulus))


@each_field
def test_another_modulus_is_found(field):
    assert all(mistakes(field, field.modulus ^ 0b110))


@each_field
@pytest.mark.parametrize("pipelined", [False, True], ids=["serial", "pipelined"])
def test_inverses(field, pipelined):
    m, x, held, begun = Module(), Signal(field.m), Signal(field.m), Signal()
    m.submodules.inverter = inverter = Inverter(field, pipelined)
    m.d.comb += [inverter.i.valid.eq(~begun), inverter.i.payload.eq(Mux(begun, 0, x))]
    m.d.sync += [begun.eq(1), held.eq(Mux(begun, held, x))]
    inverse, valid = inverter.o.payload, inverter.o.valid
    wrong = [
        valid & Mux(held == 0, inverse != 0, by_horner(m, modulus, held, inverse) != 1)
        for modulus in (field.modulus, field.modulus ^ 0b110)
    ]
    assert can_be_high(m, [x], *wrong, cycles=3 * field.m) == [False, True]
