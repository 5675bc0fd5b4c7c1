from dataclasses import replace

import pytest

from litepqc.soc.schemes.mceliece.blocks.arithmetic import syndrome
from tests.testbench import assert_right, times
from tests.toys import CODES


@pytest.mark.parametrize("lanes", [1, 4, 64])
@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_syndromes_and_checks_match_the_model(code, lanes):
    assert_right(syndrome(code.field, code.t, lanes), trials=21)


@pytest.mark.parametrize("check", [False, True])
def test_cycles_do_not_depend_on_the_bits(check):
    block = syndrome(CODES["m5"].field, CODES["m5"].t, 4)

    def with_bits(bit):
        return lambda r: {"i": [x | {"bit": bit, "check": check} for x in block.inputs(r)["i"]]}

    assert len(times(replace(block, inputs=with_bits(0), rare={"ones": with_bits(1)}))) == 1
