from dataclasses import replace

import pytest

from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import BALANCED, FAST, SMALL
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.soc.fpga.boards import BOARDS, CLOCK_HZ
from litepqc.soc.fpga.defaults import SEED
from litepqc.soc.fpga.routed import known_clock
from litepqc.soc.schemes.mceliece.fit import choose_profile, profiles_that_fit
from litepqc.soc.schemes.mceliece.prediction.cycles import predict_cycles
from litepqc.sw.host.schemes.mceliece.parameter_sets import parameter_set
from tests import toys
from tests.soc.fpga.routed import mceliece_alone

SMALLEST = CODES["mceliece348864"]


def test_every_board_fits_a_code_and_every_code_a_board():
    assert all(profiles_that_fit(board, SMALLEST) for board in BOARDS)
    assert all(profiles_that_fit("ulx3s-85f", code) for code in CODES.values())


@pytest.mark.parametrize(
    ("board", "code", "named"),
    [
        ("colorlight-i5", "mceliece348864", SMALL),
        ("colorlight-i9", "mceliece348864", BALANCED),
        ("colorlight-i9", "mceliece6960119", SMALL),
        ("ulx3s-85f", "mceliece348864", FAST),
        ("ulx3s-85f", "mceliece460896", BALANCED),
        ("ulx3s-85f", "mceliece6688128", BALANCED),
    ],
)
def test_the_default_makes_keys_slower_than_a_named_profile_only_to_decapsulate_faster(
    board, code, named
):
    assert profiles_that_fit(board, CODES[code])[0] is named
    default, other = (
        predict_cycles(memory_map(CODES[code], profile, BOARDS[board].port_width))
        for profile in (choose_profile(board, CODES[code], None), named)
    )
    assert default.keygen / other.keygen <= max(1, min(1.05, other.decap / default.decap))


def test_a_crowded_design_is_tried_only_on_request():
    crowded = replace(FAST, locator_lanes=32, goppa_lanes=64, benes_lanes=4)
    assert choose_profile("ulx3s-85f", SMALLEST, crowded) is crowded


@pytest.mark.parametrize(
    ("board", "code", "profile", "cause"),
    [
        ("ulx3s-25f", "mceliece460896", None, "no profile .* block RAMs of its 56"),
        ("ulx3s-25f", "mceliece348864", BALANCED, "LUTs of its 24,288 and .* Profile small fits"),
        ("ulx3s-85f", "mceliece460896", FAST, "block RAMs of its 208. Profile balanced fits"),
    ],
)
def test_what_cannot_fit_is_refused_with_the_reason(board, code, profile, cause):
    with pytest.raises(BuildError, match=cause):
        choose_profile(board, CODES[code], profile)


def test_another_code_is_left_to_synthesis():
    assert choose_profile("ulx3s-25f", toys.CODES["m7"], FAST) is FAST
    assert choose_profile("ulx3s-25f", find_set("m=13,t=9,n=8000").code, None) is SMALL


@pytest.mark.parametrize("build", mceliece_alone(), ids=lambda each: f"{each.board}-{each.params}")
def test_a_routed_bitstream_is_the_default_and_only_it_has_its_clock(build):
    board, code = BOARDS[build.board], parameter_set(build.params).code
    assert choose_profile(board, code, None) == build.profile
    memory = memory_map(code, build.profile, board.port_width)
    assert build.seed != SEED or known_clock(board, memory) == build.clock_hz
    other = replace(build.profile, key_buffer=not build.profile.key_buffer)
    assert known_clock(board, replace(memory, profile=other)) == CLOCK_HZ
