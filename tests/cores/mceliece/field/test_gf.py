import random

import pytest
from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.sim import Simulator

from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.field import gf
from litepqc.cores.mceliece.field.gf import Field, Multiplier
from litepqc.sage_ref.mceliece.fields import elements, galois_field, integers
from litepqc.sage_ref.mceliece.gf import inverse, product
from litepqc.soc.schemes.mceliece.blocks.arithmetic import multiplier
from litepqc.sw.host.lab import block_of, check
from tests.cores.mceliece.words import from_planes, to_planes
from tests.testbench import assert_right

FIELDS = {f"m{field.m}": field for field in map(Field, (0x25, 0x43, 0x1009, 0x201B))}
LANES = 8

every_field = pytest.mark.parametrize("field", FIELDS.values(), ids=FIELDS)


def samples(field, count, seed=0):
    return [0, 1, 2**field.m - 1, *random.Random(seed).sample(range(2**field.m), count - 3)]


def evaluate(field, build, a, b, x):
    """The value of `build(m, a, b, x)` for two vectors and an element: an element or a vector."""
    m = Module()
    inputs = [Signal(field.vector(LANES), init=to_planes(field, vector)) for vector in (a, b)]
    result = build(m, *map(gf.planes, inputs), Signal(field.m, init=x))
    is_vector = isinstance(result, list)
    output = Signal(field.vector(LANES) if is_vector else field.m)
    m.d.comb += output.eq(Cat(result))
    values = []

    async def read(ctx):
        values.append(ctx.get(output))

    sim = Simulator(m)
    sim.add_testbench(read)
    sim.run()
    return from_planes(values[0], LANES) if is_vector else values[0]


@every_field
def test_constants_match_the_model(field):
    for a in samples(field, 12):
        assert field.inverse(a) == inverse(field, a)
        assert [field.power(a, k) for k in range(9)] == integers(elements(field, [a])[0].powers(9))
        for b in samples(field, 12, seed=1):
            assert field.multiply(a, b) == product(field, a, b)


@pytest.mark.parametrize("modulus", [0, 0b11, 0b1010])
def test_a_bad_modulus_is_refused(modulus):
    with pytest.raises(ValueError, match="degree >= 2 and a constant term"):
        Field(modulus)


@every_field
def test_products_survive_stalls(field):
    assert_right(multiplier(field))


@every_field
def test_vector_arithmetic_matches_the_model(field):
    a, b, x = samples(field, LANES), samples(field, LANES, seed=1)[::-1], 2**field.m - 3
    products = [product(field, *pair) for pair in zip(a, b, strict=True)]
    assert evaluate(field, lambda m, a, b, _: gf.products(m, field, a, b), a, b, x) == products

    scaled = evaluate(field, lambda m, a, _, x: gf.scale(m, field, x, a), a, b, x)
    assert scaled == [product(field, x, element) for element in a]

    dot = evaluate(field, lambda m, a, b, _: gf.dot(m, field, a, b), a, b, x)
    assert [dot] == integers([sum(elements(field, products))])


def test_elements_go_into_and_come_out_of_lanes():
    field = FIELDS["m12"]
    a, x = samples(field, LANES), 0xA65
    assert evaluate(field, lambda _m, _a, _b, x: gf.broadcast(x, LANES), a, a, x) == [x] * LANES
    assert evaluate(field, lambda _m, a, _b, x: gf.shift_in(a, x), a, a, x) == [*a[1:], x]
    picked = [evaluate(field, lambda _m, a, _b, x: gf.lane(a, x), a, a, j) for j in range(LANES)]
    assert picked == a


@pytest.mark.parametrize("m", range(2, 17))
def test_a_field_can_be_named_by_its_degree(m):
    assert galois_field(Field.of_degree(m)).order() == 2**m  # Sage refuses a reducible modulus.


def test_multipliers_are_counted_in_the_design():
    field = Field.of_degree(6)
    assert gf.multipliers_in(Multiplier(field)) == 1
    narrow, wide = (gf.multipliers_in(BerlekampMassey(field, 32, lanes)) for lanes in (1, 2))
    assert (narrow, wide) == (2 + 2, 4 + 2)  # Two for each lane, the quotient's and the inverter's.


class ShiftAndAdd(gf.Multiplication):
    """It is wrong unless its `modulus` is None."""

    modulus = None

    def product(self, m, field, a, b):
        total = Const(0, field.m)
        for bit in reversed(list(b)):
            doubled, total = (
                total << 1 ^ Mux(total[-1], self.modulus or field.modulus, 0),
                Signal(field.m),
            )
            m.d.comb += total.eq(doubled ^ Mux(bit, a, 0))
        return total


@pytest.mark.parametrize(
    "name", ["multiplier", "fft", "syndrome", "poly_multiplier", "irreducible"]
)
def test_every_form_of_product_comes_from_the_one_that_is_put_in_place(name, monkeypatch):
    block, own = block_of(name, "m=5,t=3,n=29"), ShiftAndAdd()
    monkeypatch.setattr(gf, "MULTIPLICATION", own)
    assert_right(block, trials=3)
    own.modulus = 0b111101
    assert not check(block, trials=3).passed
