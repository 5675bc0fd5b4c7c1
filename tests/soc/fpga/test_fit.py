import pytest

from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import BALANCED, FAST, SMALL
from litepqc.soc.errors import BuildError
from litepqc.soc.fpga import fit
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.fpga.fit import choose_profile, profiles_that_fit
from tests import toys

SMALLEST = CODES["mceliece348864"]


def test_every_board_fits_a_code_and_every_code_a_board():
    assert all(profiles_that_fit(board, SMALLEST) for board in BOARDS)
    assert all(profiles_that_fit("ulx3s-85f", code) for code in CODES.values())


@pytest.mark.parametrize(
    ("board", "code", "profile"),
    [
        ("colorlight-i5", "mceliece348864", SMALL),
        ("colorlight-i9", "mceliece348864", BALANCED),
        ("colorlight-i9", "mceliece6960119", SMALL),
        ("ulx3s-85f", "mceliece348864", FAST),
        ("ulx3s-85f", "mceliece460896", BALANCED),
        ("ulx3s-85f", "mceliece6688128", BALANCED),
    ],
)
def test_the_default_is_the_fastest_that_fits(board, code, profile):
    assert choose_profile(board, CODES[code], None) is profile


def test_a_crowded_design_is_tried_only_on_request(monkeypatch):
    monkeypatch.setattr(fit, "ROUTABLE", 0.5)
    assert FAST not in profiles_that_fit("ulx3s-85f", SMALLEST)
    assert choose_profile("ulx3s-85f", SMALLEST, FAST) is FAST


@pytest.mark.parametrize(
    ("board", "code", "profile", "cause"),
    [
        ("ulx3s-25f", "mceliece460896", None, "block RAMs of its 56. No profile fits"),
        ("ulx3s-25f", "mceliece348864", BALANCED, "LUTs of its 24,288 and .* Profile small fits"),
        ("ulx3s-85f", "mceliece460896", FAST, "block RAMs of its 208. Profile balanced fits"),
    ],
)
def test_what_cannot_fit_is_refused_with_the_reason(board, code, profile, cause):
    with pytest.raises(BuildError, match=cause):
        choose_profile(board, CODES[code], profile)


def test_another_code_is_left_to_synthesis():
    assert choose_profile("ulx3s-25f", toys.CODES["m7"], FAST) is FAST
