from dataclasses import replace

import pytest

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.params import CODES, ParameterSet
from litepqc.cores.mceliece.profiles import BALANCED, FAST, SMALL
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.fpga.routed import known_clock
from litepqc.soc.fpga.sharing import EngineRequest, choose_builds
from litepqc.soc.schemes.mceliece.fit import FIT
from litepqc.soc.schemes.mceliece.prediction.cycles import predict_cycles
from litepqc.sw.host.schemes.mceliece.parameter_sets import parameter_set
from tests import toys
from tests.soc.fpga.routed import board_of, for_each_with_only

SMALLEST = CODES["mceliece348864"]


def profiles_that_fit(board, code):
    return FIT.that_fit(BOARDS[board], Build(ParameterSet("set", code), SMALL))


def choose_profile(board, code, profile):
    [build] = choose_builds(BOARDS[board], [EngineRequest(ParameterSet("set", code), profile)])
    return build.profile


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

    def seconds(profile):
        memory = memory_map(CODES[code], profile, BOARDS[board].port_width)
        hz = known_clock(BOARDS[board], memory)
        cycles = predict_cycles(memory, hz)
        return cycles.keygen / hz, cycles.decap / hz

    keygen, decap = seconds(choose_profile(board, CODES[code], None))
    other_keygen, other_decap = seconds(named)
    assert keygen / other_keygen <= max(1, min(1.05, other_decap / decap))


def test_a_crowded_design_is_tried_only_on_request():
    crowded = replace(FAST, locator_lanes=32, goppa_lanes=64, benes_lanes=4)
    assert choose_profile("ulx3s-85f", SMALLEST, crowded) is crowded


@pytest.mark.parametrize(
    ("board", "code", "profile", "cause"),
    [
        ("ulx3s-25f", "mceliece460896", None, "no profile .* block RAMs of its 56"),
        ("ulx3s-25f", "mceliece348864", BALANCED, "LUTs of its 24,288 and .* profile small fits"),
        ("ulx3s-85f", "mceliece460896", FAST, "block RAMs of its 208, and profile balanced fits"),
    ],
)
def test_what_cannot_fit_is_refused_with_the_reason(board, code, profile, cause):
    with pytest.raises(BuildError, match=cause):
        choose_profile(board, CODES[code], profile)


def test_a_profile_too_narrow_for_the_sdram_does_not_hide_why_another_is_refused():
    wide = replace(BOARDS["ulx3s-45f"], sdram_width=2 * SMALL.strip, sdram_rate="1:1")
    with pytest.raises(BuildError, match=r"does not fit ulx3s-45f with profile fast"):
        choose_builds(wide, [EngineRequest(ParameterSet("set", SMALLEST), FAST)])


def test_another_code_is_left_to_synthesis():
    assert choose_profile("ulx3s-25f", toys.CODES["m7"], FAST) is FAST
    assert choose_profile("ulx3s-25f", find_set("m=13,t=9,n=8000").code, None) is SMALL


@for_each_with_only("mceliece")
def test_a_routed_bitstream_is_the_default_and_only_it_has_its_clock(build, engine):
    board, code = board_of(build), parameter_set(engine.params).code
    if build.digest and not build.given_profile:  # Others were best for an earlier design.
        [usual] = choose_builds(board, [EngineRequest(ParameterSet("set", code))])
        assert usual.profile == engine.profile
    memory = memory_map(code, engine.profile, board.port_width)
    assert known_clock(board, memory) >= build.clock_hz
    other = replace(engine.profile, key_buffer=not engine.profile.key_buffer)
    assert known_clock(board, replace(memory, profile=other)) == board.system_hz
