from dataclasses import replace

import pytest

from litepqc.cores.mceliece.codes import find_code
from litepqc.cores.mceliece.field.gf import multipliers_in
from litepqc.cores.mceliece.params import CODES
from litepqc.soc.schemes.mceliece.blocks.arithmetic import poly_multiplier
from tests import toys
from tests.testbench import assert_right, times

# The last has a term of degree t - 1, which the reduction of y^(t + 1) must fold again.
TOYS = toys.CODES | {"dense": replace(toys.CODES["m5"], extension=((2, 1), (0, 1)))}


@pytest.mark.parametrize("code", TOYS.values(), ids=TOYS)
@pytest.mark.parametrize(
    ("lanes", "karatsuba"), [*((n, False) for n in (1, 2, 4, 32)), (2, True), (4, True), (32, True)]
)
def test_products_match_the_model(code, lanes, karatsuba):
    assert_right(poly_multiplier(code, lanes, karatsuba=karatsuba))


@pytest.mark.parametrize(("t", "lanes"), [(9, 8), (16, 8), (13, 16), (19, 16)])
def test_three_splits_over_several_words_and_passes(t, lanes):
    assert_right(poly_multiplier(find_code(8, t, 256), lanes, karatsuba=True))


@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
@pytest.mark.parametrize(("lanes", "karatsuba"), [(32, False), (8, True)])
def test_every_standard_extension(code, lanes, karatsuba):
    assert_right(poly_multiplier(code, lanes, karatsuba=karatsuba), trials=1)


def test_karatsuba_takes_fewer_cycles_and_less_work_than_wangs():
    block = poly_multiplier(CODES["mceliece6960119"], 8, karatsuba=True)
    [cycles] = times(replace(block, inputs=block.rare["a square alone"], rare={}))
    assert cycles < 377
    assert cycles * multipliers_in(block.core()) < 377 * 20


@pytest.mark.parametrize("karatsuba", [False, True])
def test_all_operands_take_the_same_time(karatsuba):
    block = poly_multiplier(toys.CODES["m7"], 2, karatsuba=karatsuba)
    assert len(times(block, "zeros and ones")) == 1
