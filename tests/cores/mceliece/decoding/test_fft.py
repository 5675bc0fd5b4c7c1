# amaranth: UnusedElaboratable=no
import pytest

from litepqc.cores.mceliece import sim
from litepqc.cores.mceliece.decoding.fft import AdditiveFFT
from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fft import evaluate
from litepqc.soc.schemes.mceliece.blocks.arithmetic import fft
from tests.testbench import assert_right, times

GF16, GF32, GF64, GF128 = Field(0x13), Field(0x25), Field(0x43), Field(0x83)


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
    assert_right(fft(field, t, lanes))


@pytest.mark.parametrize("lanes", [1, 2, 16])
def test_a_slow_reader_loses_nothing(lanes):
    f = [31, 0, 7, 0, 9]
    assert sim.fft(GF32, f, lanes=lanes).run(stall=0.93).value == evaluate(GF32, f)


@pytest.mark.parametrize("lanes", [1, 16])
def test_cycles_do_not_depend_on_the_polynomial(lanes):
    assert len(times(fft(GF64, 5, lanes))) == 1


@pytest.mark.parametrize(
    ("t", "lanes", "cause"), [(0, 1, "degree"), (17, 1, "degree"), (4, 3, "lanes")]
)
def test_bad_parameters_are_refused(t, lanes, cause):
    with pytest.raises(ValueError, match=cause):
        AdditiveFFT(GF16, t, lanes)
