"""FrodoKEM and both schemes on the boards: their profiles, clocks and sources."""

import json
from dataclasses import asdict, replace

import pytest

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.cores.frodo.profiles import FAST, SMALL
from litepqc.soc.fpga import routed
from litepqc.soc.fpga.boards import BOARDS, CLOCK_HZ
from litepqc.soc.fpga.fit import fit_of
from litepqc.soc.fpga.sharing import EngineRequest, choose_builds, lacking
from litepqc.sw.host.cli import engines, main
from litepqc.sw.host.cli.parser import parse
from litepqc.sw.host.schemes import find_set
from tests.soc.fpga.routed import board_of, for_each_with_only, with_only

MCELIECE, FRODO = find_set("mceliece348864f"), find_set("FrodoKEM-976-SHAKE")


@pytest.mark.parametrize(
    ("board", "profile"),
    [("ulx3s-85f", "fast"), ("colorlight-i9", "balanced"), ("colorlight-i5", "small")],
)
def test_the_default_is_the_largest_profile_that_fits(board, profile):
    [build] = choose_builds(BOARDS[board], [EngineRequest(FRODO)])
    assert build.profile.name == profile


def test_mceliece_gets_what_is_left_of_the_chip():
    board = BOARDS["ulx3s-85f"]
    builds = choose_builds(board, [EngineRequest(MCELIECE), EngineRequest(FRODO)])
    assert not lacking(board, builds)
    assert builds[1].profile.name == "balanced"
    alone = next(
        engine
        for each, engine in with_only("mceliece")
        if (engine.params, each.board) == (MCELIECE.name, board.name)
    )
    assert "LUTs" in lacking(board, [Build(MCELIECE, alone.profile), builds[1]])


def test_ml_kem_leaves_all_that_it_can_to_the_engine_beside_it():
    board, partner = BOARDS["ulx3s-85f"], EngineRequest(find_set("ML-KEM-768"))
    assert choose_builds(board, [partner])[0].profile.name == "fast"
    assert choose_builds(board, [EngineRequest(FRODO), partner])[1].profile.name == "small"


@pytest.mark.parametrize(
    ("board", "requests", "cause"),
    [
        (
            "colorlight-i9",
            [EngineRequest(FRODO, FAST)],
            "128 multipliers of its 72, and profile balanced",
        ),
        (
            "colorlight-i5",
            [EngineRequest(MCELIECE), EngineRequest(FRODO)],
            "beside mceliece348864f, FrodoKEM-976",
        ),
    ],
)
def test_what_cannot_fit_is_refused(board, requests, cause):
    with pytest.raises(BuildError, match=cause):
        choose_builds(BOARDS[board], requests)


def test_a_routed_pair_has_its_clock_and_neither_half_does(tmp_path, monkeypatch):
    row, first = with_only("mceliece")[0]
    board = BOARDS[row.board]
    other = routed.RoutedEngine(
        "frodo", FRODO.name, [976, 0], replace(SMALL, port_width=board.port_width)
    )
    row = replace(row, engines=(first, other), clock_hz=41_250_000)
    (file := tmp_path / "routed.json").write_text(json.dumps([asdict(row)]))
    monkeypatch.setattr(routed, "FILE", file)
    monkeypatch.setattr(routed, "routed_builds", routed.routed_builds.__wrapped__)
    assert routed.routed_builds() == [row]
    pair = [Build(find_set(each.params), each.profile).memory() for each in row.engines]
    assert routed.known_clock(board, *pair) == routed.known_clock(board, *pair[::-1]) == 41_250_000
    assert {routed.known_clock(board, half) for half in pair} == {CLOCK_HZ}
    assert routed.routed_profiles(board, pair[0]) == []


def test_each_designs_fastest_build_gives_its_seed_and_its_simulated_boards_clock():
    slowest_first = sorted(routed.routed_builds(), key=lambda row: row.mhz)
    for row in {repr((each.board, each.engines)): each for each in slowest_first}.values():
        board = board_of(row)
        builds = (Build(find_set(each.params), each.profile) for each in row.engines)
        memories = [build.memory(board.port_width) for build in builds]
        assert routed.known_seed(board, *memories) == row.seed, row
        assert routed.known_clock(board, *memories) == row.clock_hz, row


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--params F --params M", "M:fast F:fast"),
        ("--params F --profile small --params M", "M:fast F:small"),
        ("--profile small --params M --params F --profile balanced", "M:small F:balanced"),
    ],
)
def test_a_profile_belongs_to_the_set_before_it(options, expected):
    def spelt(text):
        return text.replace("M", MCELIECE.name).replace("F", FRODO.name).split()

    builds = engines.builds_for(engines.requests(parse(["sim", *spelt(options)])), None)
    assert [f"{each.params.name}:{each.profile.name}" for each in builds] == spelt(expected)


def test_the_sources_of_a_board_with_both_schemes(tmp_path, capfd):
    sets = ["--params", "frodokem-32-shake", "--params", "m=6,t=4,n=56f"]
    line = ["build", "--board", "ulx3s-85f", "--profile", "small", *sets, "--generate-only"]
    assert main([*line, "--output", str(tmp_path), "--json"]) == 0
    made = json.loads(capfd.readouterr().out)
    assert made["params"] == "m=6,t=4,n=56f"
    assert made["beside"] == [{"params": "FrodoKEM-32-SHAKE", "profile": "small"}]
    for module in ("mceliece_engine", "frodo_engine"):
        assert str(tmp_path / f"{module}.v") in made["files"]
        assert f"\n{module} " in (tmp_path / "litepqc.v").read_text()


@for_each_with_only("frodo")
def test_the_predicted_size_is_near_that_of_each_routed_build(build, engine):
    wanted = Build(find_set(engine.params), engine.profile)
    size, _ = fit_of(wanted.scheme).takes(BOARDS[build.board], wanted)
    assert (size.luts, size.block_rams) == (pytest.approx(build.luts, rel=0.05), build.block_rams)


@for_each_with_only("mlkem", "qtesla", "rlwe", "sike")
def test_a_later_schemes_prediction_is_near_too_and_lacks_no_block_ram(build, engine):
    wanted = Build(find_set(engine.params), engine.profile)
    size, dsps = fit_of(wanted.scheme).takes(BOARDS[build.board], wanted)
    assert (size.luts, dsps) == (pytest.approx(build.luts, rel=0.05), build.dsps)
    assert size.block_rams >= build.block_rams
