import random

import pytest

from litepqc.cores.mceliece.niederreiter.fixed_weight import FixedWeight
from litepqc.sage_ref.mceliece.niederreiter import fixed_weight
from tests.testbench import Bench
from tests.toys import CODES

every_code = pytest.mark.parametrize("code", CODES.values(), ids=CODES)


def draw(code, values, rng):
    """A draw of `values`, with noise in the bits that are ignored."""
    assert len(values) == code.tau
    words = (value | rng.getrandbits(16 - code.m) << code.m for value in values)
    return b"".join(word.to_bytes(2, "little") for word in words)


def run(code, draws, stall=0.3):
    """The positions, or None, for each draw, and the cycles that each took."""
    dut = FixedWeight(code)
    bench = Bench(dut, stall=stall)
    bench.send(dut.i, b"".join(draws))
    results, cycles = [], []

    async def receiver(ctx):
        for _ in draws:
            start = bench.cycles
            accepted = await bench.get(ctx, dut.verdict)
            results.append([await bench.get(ctx, dut.o) for _ in range(code.t * accepted)] or None)
            cycles.append(bench.cycles - start)

    bench.add(receiver)
    bench.run()
    return results, cycles


@every_code
@pytest.mark.parametrize("stall", [0, 0.5])
def test_random_draws(code, stall):
    rng = random.Random(0)
    draws = [rng.randbytes(code.draw_bytes) for _ in range(100)]
    expected = [fixed_weight(code, one) for one in draws]
    assert 0 < expected.count(None) < len(draws)
    assert run(code, draws, stall)[0] == expected


@every_code
def test_a_repeat_in_any_two_places_is_rejected_and_then_forgotten(code):
    rng = random.Random(0)
    good = rng.sample(range(code.n), code.tau)
    draws = []
    for second in range(code.t):
        for first in range(second):
            values = good.copy()
            values[second] = values[first]
            draws += [draw(code, values, rng), draw(code, good, rng)]
    assert run(code, draws)[0] == [None, good[: code.t]] * (len(draws) // 2)


@pytest.mark.parametrize("code", [CODES["m6"], CODES["m7"]], ids=["m6", "m7"])
def test_values_that_are_dropped(code):
    rng, t, n = random.Random(0), code.t, code.n
    good = [0, *rng.sample(range(1, n - 1), t - 2), n - 1]
    cases = [
        ([n] * t + good, good),
        ([n] * (t + 1) + good[1:], None),
        (good + good, good),
        ([code.q - 1] * 2 * t, None),
        ([good[0], n, *good, *[n] * (t - 2)], None),
    ]
    draws = [draw(code, values, rng) for values, _ in cases]
    expected = [positions for _, positions in cases]
    assert run(code, draws)[0] == expected == [fixed_weight(code, one) for one in draws]


@every_code
def test_cycles_do_not_show_where_values_were_dropped(code):
    rng = random.Random(0)
    draws = []
    for _ in range(12):
        values = rng.sample(range(code.n), code.t) + [code.q - 1] * (code.tau - code.t)
        rng.shuffle(values)
        draws.append(draw(code, values, rng))
    results, cycles = run(code, draws, stall=0)
    assert None not in results
    assert len(set(cycles[1:])) == 1
