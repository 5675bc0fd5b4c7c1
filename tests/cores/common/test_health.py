# amaranth: UnusedElaboratable=no
import random

import pytest

from litepqc.cores.common.health import WINDOW, HealthTests, proportion_cutoff, repetition_cutoff
from litepqc.sage_ref import health
from tests.testbench import Bench

REPETITION, PROPORTION = health.cutoffs(0.25, 40)


def noise(length, seed=0):
    rng = random.Random(seed)
    return [rng.getrandbits(1) for _ in range(length)]


def as_bytes(samples):
    starts = range(0, len(samples) - 7, 8)
    return [sum(bit << k for k, bit in enumerate(samples[start : start + 8])) for start in starts]


def run(samples, *, gaps=0.2, stall=0.0):
    """The bytes that come out, and the index of the sample after which `failed` stays high."""
    dut = HealthTests()
    bench = Bench(dut, stall=stall)
    output, flags = bench.receive(dut.o), []

    async def source(ctx):
        for sample in samples:
            while bench.rng.random() < gaps:
                ctx.set(dut.i.payload, bench.rng.getrandbits(1))
                await ctx.tick()
            ctx.set(dut.i.payload, sample)
            ctx.set(dut.i.valid, 1)
            await ctx.tick()
            ctx.set(dut.i.valid, 0)
            flags.append(ctx.get(dut.failed))
        await ctx.tick().repeat(2)

    bench.add(source)
    bench.run()
    assert flags == sorted(flags)
    return output, flags.index(1) if any(flags) else None


def check(samples, fails):
    output, failure = run(samples)
    assert failure == health.first_failure(samples, REPETITION, PROPORTION)
    assert (failure is not None) == fails
    assert output == as_bytes(samples[WINDOW:failure])


@pytest.mark.parametrize(("min_entropy", "bits"), [(0.2, 20), (0.25, 40), (0.6, 30), (1, 20)])
def test_cutoffs(min_entropy, bits):
    found = repetition_cutoff(min_entropy, bits), proportion_cutoff(min_entropy, bits)
    assert found == health.cutoffs(min_entropy, bits)


def test_good_noise_comes_out_after_the_start_up_test():
    check(noise(2 * WINDOW + 100), fails=False)


@pytest.mark.parametrize("value", [0, 1])
def test_a_stuck_source_gives_nothing(value):
    check([value] * (WINDOW + 100), fails=True)


@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("excess", [-1, 0])
def test_runs_at_the_cutoff(value, excess):
    run_ = [1 - value, *[value] * (REPETITION + excess), 1 - value]
    check(noise(WINDOW + 50) + run_ + noise(50), fails=excess == 0)


@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("excess", [-1, 0])
def test_windows_at_the_cutoff(value, excess):
    window = [value] * WINDOW
    for k in range(WINDOW - PROPORTION - excess):
        window[1 + 11 * k] = 1 - value
    check(noise(WINDOW) + window + noise(50), fails=excess == 0)


def test_samples_are_tested_while_they_are_dropped():
    samples = noise(WINDOW + 500) + [1] * REPETITION
    output, failure = run(samples, gaps=0, stall=0.95)
    assert failure == health.first_failure(samples, REPETITION, PROPORTION)
    assert 0 < len(output) < len(as_bytes(samples[WINDOW:failure]))
    remaining = iter(samples[WINDOW:failure])
    assert all(byte >> k & 1 in remaining for byte in output for k in range(8))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((0,), "must be in"), ((1.5,), "must be in"), ((0.01,), "too low"), ((1, 0), "positive")],
)
def test_useless_parameters_are_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        HealthTests(*arguments)
