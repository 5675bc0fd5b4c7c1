import pytest

from litepqc.soc.schemes.mceliece.blocks.encryption import encryptor
from tests.testbench import answer, assert_right, times
from tests.toys import CODES

every_code = pytest.mark.parametrize("code", CODES.values(), ids=CODES)


@every_code
@pytest.mark.parametrize("width", [16, 32, 512])
def test_it_matches_the_model(code, width):
    assert_right(encryptor(code, width), trials=25)


def test_a_padding_bit_is_reported():
    assert answer(encryptor(CODES["m7"], 32), "a padding bit in the key")["bad_padding"] == [1]


@every_code
def test_cycles_do_not_depend_on_the_error(code):
    assert len(times(encryptor(code, 16))) == 1
