"""Each core against its models. tests/trust has the whole engine."""

from random import Random

import pytest

from litepqc.cores.sike import adder, multiplier
from litepqc.cores.sike.params import PARAMETER_SETS, TOY_SETS
from litepqc.cores.sike.profiles import FAST, PROFILES, SMALL
from litepqc.cores.sike.radix import Radix
from litepqc.soc.schemes.sike import blocks
from litepqc.soc.schemes.sike.lab import LAB
from tests.testbench import Bench, assert_right, times

(EVEN, ODD), P434, slow = TOY_SETS.values(), PARAMETER_SETS["SIKEp434"], pytest.mark.slow
each_radix = pytest.mark.parametrize("radix", [Radix.of(EVEN), Radix.of(P434)], ids=["16", "434"])


def simulate(core, testbench):
    bench = Bench(core)
    bench.add(testbench)
    bench.run()


@each_radix
def test_products_follow_each_other_as_closely_as_they_may(radix):
    core, random, most = multiplier.Multiplier(radix), Random(0), 2**radix.width - 1
    factors = [(most, most // 2), (0, most), (radix.p, 1), (random.randrange(most), radix.p - 1)]
    period, found = multiplier.period(radix), []

    async def testbench(ctx):
        for cycle in range(period * (len(factors) + 1)):
            number, phase = divmod(cycle, period)
            ctx.set(core.start, phase == 0 and number < len(factors))
            for port, factor in zip((core.a, core.b), factors[number % len(factors)], strict=True):
                ctx.set(port, factor if phase == 0 else most)
            if number and phase == multiplier.latency(radix) - period:
                found.append(sum(ctx.get(core.parts)))
            await ctx.tick()

    simulate(core, testbench)
    for (a, b), product in zip(factors, found, strict=True):
        assert radix.montgomery(product) == a * b % radix.p
        assert product <= (a * b >> radix.width) + radix.p


@each_radix
def test_a_carry_runs_from_any_digit_to_any_other(radix):
    core, most, places = adder.Adder(radix), 2**radix.width - 1, range(0, radix.width, 7)
    terms = [(most, most, most), *((most >> k, 0, 1 << k // 2) for k in places)]
    found = []

    async def testbench(ctx):
        for three in terms + terms[: adder.LATENCY]:
            ctx.set(core.i, three)
            found.append(ctx.get(core.o))
            await ctx.tick()

    simulate(core, testbench)
    assert found[adder.LATENCY :] == [sum(three) & most for three in terms]


def test_a_prime_with_too_few_low_ones_is_refused():
    with pytest.raises(ValueError, match=r"must be a multiple of 2\^10"):
        Radix(EVEN.p, 5)


def test_a_product_of_two_elements():
    assert_right(blocks.multiplier(EVEN, FAST), trials=4)


@slow
@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
@pytest.mark.parametrize("name", LAB.exported)
def test_each_core_with_an_odd_power_of_two(name, profile):
    assert_right(LAB.cores[name].block(ODD, profile), trials=4)


@slow
@pytest.mark.parametrize("make", [blocks.multiplier, blocks.isogeny])
def test_a_core_at_full_size(make):
    assert_right(make(P434, FAST), trials=4)


@slow
def test_the_ladder_takes_one_time_whatever_its_bits():
    assert len(times(blocks.ladder(EVEN, SMALL))) == 1
