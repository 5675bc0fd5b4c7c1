import csv
import json
from itertools import pairwise
from pathlib import Path

import pytest

from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.schemes.mceliece.fit import best_profile
from litepqc.sw.host.cli import main
from litepqc.sw.host.profiles import find_profile
from litepqc.sw.host.schemes.mceliece import own_codes
from litepqc.sw.host.schemes.mceliece.parameter_sets import parameter_set

I9 = "--board colorlight-i9 --params mceliece348864f"


@pytest.fixture
def explore(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def explore(options, status=0):
        assert main(["explore", "--output", "a/b", "--json", *options.split()]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return explore


def test_the_best_profile_fits_and_is_the_default(explore):
    found, board = explore(I9), BOARDS["colorlight-i9"]
    assert 0.5 * board.luts < found["luts"] <= board.routable_luts
    assert found["block_rams"] <= board.block_rams
    profile = find_profile("a/b/best.toml")
    assert profile == best_profile(board, parameter_set(found["params"]).code)
    assert found["profile"] == profile.name
    assert Path("a/b/frontier.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("a/b/frontier.svg").read_text()

    rows = list(csv.DictReader(Path("a/b/frontier.csv").read_text().splitlines()))
    assert len(rows) > 10
    for smaller, larger in pairwise(rows):
        assert int(smaller["luts"]) < int(larger["luts"])
        assert float(smaller["ms"]) >= float(larger["ms"])
    [best] = (row for row in rows if row["best"] == "true")
    assert (int(best["cycles"]), int(best["strip"])) == (found["cycles"], profile.strip)


@pytest.mark.parametrize(
    "board", [pytest.param("colorlight-i9", marks=pytest.mark.slow), "colorlight-i5"]
)
def test_each_goal_wins_at_its_own_figure(explore, board):
    line = f"--board {board} --params mceliece348864f --force"
    goals = {"keygen": "cycles", "decap": "decap_cycles", "area": "luts"}
    found = {goal: explore(f"{line} --goal {goal}") for goal in goals}
    for goal, figure in goals.items():
        assert all(found[goal][figure] < found[other][figure] for other in goals if other != goal)


def test_an_engine_with_fewer_operations_spends_its_room_on_them(explore):
    whole, alone = explore(I9), explore(f"{I9} --force --operations decap")
    assert alone["decap_cycles"] < whole["decap_cycles"]
    assert alone["cycles"] is alone["encap_cycles"] is None
    assert explore(f"{I9} --force --operations encap")["luts"] < 15_000
    assert "needs that operation" in explore(f"{I9} --force --operations decap --goal keygen", 1)


@pytest.mark.parametrize("code", ["m=4,t=2,n=9", "m=6,t=4,n=56", "m=10,t=100,n=1024"])
def test_any_code_needs_no_search_for_its_polynomial(explore, monkeypatch, code):
    monkeypatch.delattr(own_codes, "_extension")
    assert explore(f"--board ulx3s-45f --params {code}")["cycles"] > 0


def test_a_set_that_cannot_fit_is_refused_with_the_reason(explore):
    error = explore("--board colorlight-i5 --params mceliece8192128", 1)
    assert "no profile of this set fits colorlight-i5" in error
    assert "block RAMs of its 56" in error
    assert not Path("a").exists()


def test_a_limit_on_the_build_gives_a_smaller_profile_and_the_advice_works(explore):
    line = "--board ulx3s-85f --params m=6,t=4,n=56f --force"
    usual = explore(line)
    least = int(explore(f"{line} --minutes 1", 1).partition("`small` needs --minutes")[2])
    quick = explore(f"{line} --minutes {least}")
    assert quick["build_minutes"] == least < usual["build_minutes"]
    assert quick["cycles"] > usual["cycles"]
    rows = csv.DictReader(Path("a/b/frontier.csv").read_text().splitlines())
    assert max(int(row["build_minutes"]) for row in rows) == least


def test_an_earlier_profile_is_kept(explore):
    Path("a/b").mkdir(parents=True)
    Path("a/b/best.toml").write_text("mine")
    assert "--force" in explore(I9, 1)
    assert [path.read_text() for path in Path("a/b").iterdir()] == ["mine"]
