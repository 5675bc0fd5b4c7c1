import pytest

from litepqc.soc.schemes.mceliece.blocks.keys import decryptor
from tests.testbench import answer, assert_right, times
from tests.toys import CODES, PROFILES

ACCEPTED = {
    "an error anywhere",
    "an error at the element 0",
    "an error at the first and the last position",
    "an error on both sides of the identity's edge",
}


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_it_matches_the_model(code, profile):
    assert_right(decryptor(code, profile))


@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_only_errors_of_weight_t_within_the_code_are_accepted(code):
    block = decryptor(code, PROFILES["wide"])
    cases = block.rare.keys() - {"random bytes"}
    assert {case for case in cases if not answer(block, case)["verdict"][0]["failed"]} == ACCEPTED


@pytest.mark.parametrize(("code", "profile"), [("m6", "wide"), ("m5", "narrow")])
def test_every_key_and_ciphertext_takes_the_same_time(code, profile):
    assert len(times(decryptor(CODES[code], PROFILES[profile]))) == 1
