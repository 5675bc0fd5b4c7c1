# amaranth: UnusedElaboratable=no
import random

import pytest

from litepqc.cores.mceliece.decoding.fft import AdditiveFFT
from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fft import evaluate
from tests.testbench import Bench

GF16, GF32, GF64, GF128 = Field(0x13), Field(0x25), Field(0x43), Field(0x83)


def transform(field, lanes, polynomials, stall=0.3):
    """The values of each polynomial, and the cycles for them all."""
    dut, q = AdditiveFFT(field, len(polynomials[0]), lanes), 2**field.m
    bench = Bench(dut, stall=stall)
    bench.send(dut.i, [c for f in polynomials for c in reversed(f)])
    words = bench.receive(dut.o, len(polynomials) * q // dut.width)
    cycles = bench.run()
    values = [
        sum((plane >> lane & 1) << k for k, plane in enumerate(word))
        for word in words
        for lane in range(dut.width)
    ]
    return [values[start : start + q] for start in range(0, len(values), q)], cycles


@pytest.mark.parametrize(
    ("field", "t", "lanes"),
    [
        (GF16, 1, 1),
        (GF16, 2, 2),
        (GF16, 16, 8),
        (GF32, 3, 1),
        (GF64, 4, 64),
        (GF128, 5, 1),
        (GF128, 8, 2),
        (GF64, 16, 1),
        (GF64, 13, 4),
        (GF128, 23, 4),
        (GF128, 32, 16),
    ],
)
def test_values_match_the_model(field, t, lanes):
    rng, q = random.Random(t), 2**field.m
    polynomials = [rng.choices(range(q), k=t), [0] * t, rng.choices(range(q), k=t)]
    values, _ = transform(field, lanes, polynomials)
    assert values == [evaluate(field, f) for f in polynomials]


@pytest.mark.parametrize("lanes", [1, 2, 16])
def test_a_slow_reader_loses_nothing(lanes):
    polynomials = [[1, 2, 3, 4, 5], [31, 0, 7, 0, 9], [8, 8, 8, 8, 8]]
    values, _ = transform(GF32, lanes, polynomials, stall=0.93)
    assert values == [evaluate(GF32, f) for f in polynomials]


@pytest.mark.parametrize("lanes", [1, 16])
def test_cycles_do_not_depend_on_the_polynomial(lanes):
    polynomials = [[0] * 5, [63] * 5, [7, 0, 41, 2, 19]]
    assert len({transform(GF64, lanes, [f], stall=0)[1] for f in polynomials}) == 1


@pytest.mark.parametrize(
    ("t", "lanes", "cause"), [(0, 1, "degree"), (17, 1, "degree"), (4, 3, "lanes")]
)
def test_bad_parameters_are_refused(t, lanes, cause):
    with pytest.raises(ValueError, match=cause):
        AdditiveFFT(GF16, t, lanes)
