# amaranth: UnusedElaboratable=no
"""The transform and its parts, for rings of several shapes."""

from dataclasses import replace

import pytest

from litepqc.cores.ntt.modulus import Modulus
from litepqc.cores.ntt.ring import Ring
from litepqc.cores.ntt.transform import Transform, Transforms
from litepqc.soc.sim import ntt_blocks
from tests.testbench import assert_right, times

WIDE = Ring(Modulus(343_576_577), 64, 27_338_650)
SHORT = Ring(Modulus(17), 16, 2)  # Its factors have the degree 4.


def block(ring, lanes):
    return ntt_blocks.transform(ring, lanes, *ntt_blocks.by_sage(ring))


@pytest.mark.parametrize("q", [3, 11, 17, 3329, 12_289, 8_380_417, 856_145_921])
@pytest.mark.parametrize("make", [ntt_blocks.multiplier, ntt_blocks.butterfly])
def test_the_multiplier_and_the_butterfly(make, q):
    assert_right(make(Modulus(q)))


@pytest.mark.parametrize(("ring", "lanes"), [(WIDE, 1), (WIDE, 4), (SHORT, 4)])
def test_both_directions_with_any_count_of_layers(ring, lanes):
    assert_right(block(ring, lanes), trials=5)


def test_several_transforms_keep_the_order_and_overlap():
    alone = block(SHORT, 4)
    assert_right(several := replace(alone, core=lambda: Transforms(SHORT, 4, 3)))
    assert max(times(several, "several in a row")) < max(times(alone, "several in a row"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Modulus(3328), "must be odd"),
        (lambda: Ring(Modulus(3329), 255, 17), "power of two"),
        (lambda: Ring(Modulus(3329), 64, 17), "must give −1"),
        (lambda: Transform(SHORT, 2), "lanes must be 4 to 4"),
    ],
)
def test_what_cannot_be_built_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
