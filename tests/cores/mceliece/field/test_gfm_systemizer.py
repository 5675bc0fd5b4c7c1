from dataclasses import replace

import pytest

from litepqc.cores.mceliece.field.gf import Field
from litepqc.soc.schemes.mceliece.blocks.arithmetic import gfm_systemizer
from tests import toys
from tests.testbench import answer, assert_right, times


@pytest.mark.parametrize("code", toys.CODES.values(), ids=toys.CODES)
@pytest.mark.parametrize("lanes", [1, 2, 4, 32])
def test_solutions_and_failures_match_the_model(code, lanes):
    block = gfm_systemizer(code.field, code.t, lanes)
    assert [answer(block, case)["singular"][0] for case in block.rare][:5] == [1, 0, 1, 0, 1]
    assert_right(block)


@pytest.mark.parametrize(("t", "lanes"), [(2, 1), (6, 2), (7, 4)])
def test_binary_matrices_meet_zero_pivots_in_mid_elimination(t, lanes):
    block = gfm_systemizer(Field(0x13), t, lanes)
    assert_right(replace(block, inputs=block.rare["a binary matrix"], rare={}), trials=13)


def test_all_matrices_take_the_same_time():
    assert len(times(gfm_systemizer(Field(0x13), 5, 2))) == 1
