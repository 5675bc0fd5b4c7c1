from dataclasses import replace
from itertools import combinations

import pytest

from litepqc.soc.schemes.mceliece import samples
from litepqc.soc.schemes.mceliece.blocks.encryption import fixed_weight
from tests.testbench import answer, assert_right, times
from tests.toys import CODES

every_code = pytest.mark.parametrize("code", CODES.values(), ids=CODES)
with_spare_values = pytest.mark.parametrize("code", [CODES["m6"], CODES["m7"]], ids=["m6", "m7"])


@every_code
def test_it_matches_the_model(code):
    assert_right(fixed_weight(code), trials=61)


@every_code
def test_a_repeat_in_any_two_places_is_rejected_and_then_forgotten(code):
    good, draws = list(range(5, 5 + code.t)), b""
    for first, second in combinations(range(code.t), 2):
        repeating = [good[first] if k == second else x for k, x in enumerate(good)]
        draws += samples.draw_of(code, repeating) + samples.draw_of(code, good)
    block = replace(fixed_weight(code), inputs=lambda _: {"i": draws}, rare={})
    assert list(block.model({"i": draws})["verdict"]) == [0, 1] * (code.t * (code.t - 1) // 2)
    assert_right(block)


@with_spare_values
def test_values_out_of_range_are_dropped(code):
    cases = "one position too few in range", "just enough positions in range"
    assert [list(answer(fixed_weight(code), case)["verdict"]) for case in cases] == [[0], [1]]


@with_spare_values
def test_cycles_do_not_show_where_values_were_dropped(code):
    block = fixed_weight(code)
    block = replace(block, inputs=block.rare["just enough positions in range"])
    assert len(times(block, "the first value out of range", "a repeat that is not needed")) == 1
