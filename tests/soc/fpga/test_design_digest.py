"""The digest of a design, and the figures command that routes only the stale rows."""

import json
import sys
from dataclasses import asdict, replace

import pytest

from litepqc.soc.fpga import preparation, routed
from litepqc.soc.fpga.design_digest import design_digest
from litepqc.sw.figures import bitstreams, results
from tests.soc.fpga.pretend import routed as outcome


def test_each_thing_that_the_tools_are_given_counts(pretend, tmp_path, monkeypatch):
    def digest(verilog="module", script="synth", options=("--25k",), code="SITE = 1"):
        (tmp_path / "top.v").write_text(verilog)
        (tmp_path / "own.py").write_text(f"def place():\n    {code}")
        monkeypatch.setattr(preparation, "FOLDER", tmp_path)
        return design_digest([tmp_path / "top.v"], script, options)

    first = digest()
    assert digest(code='"""Reworded."""\n    SITE = 1  # And explained.') == first
    others = [digest("other"), digest(script="o"), digest(options=("o",)), digest(code="SITE = 2")]
    pretend.yosys(version="Yosys 2")
    others.append(digest())
    pretend.nextpnr(version="(Version 2)")
    assert len({first, *others, digest()}) == 7


@pytest.fixture
def figures(pretend, tmp_path, monkeypatch, capfd):
    """Runs the command on a file of its own. Returns its status and its lines."""
    toy = next(build for build in routed.routed_builds() if build.board == "ulx3s-12f")
    (tmp_path / "routed.json").write_text(json.dumps([asdict(replace(toy, digest=None))]))
    monkeypatch.setattr(routed, "FILE", tmp_path / "routed.json")
    monkeypatch.setattr(results, "ROOT", tmp_path)
    routed.routed_builds.cache_clear()

    def figures(*arguments):
        monkeypatch.setattr(sys, "argv", ["bitstreams", *arguments])
        try:
            status = bitstreams.main()
        except SystemExit as ending:
            status = ending.code
        return status or 0, capfd.readouterr().out.splitlines()

    yield figures
    routed.routed_builds.cache_clear()


def test_rows_without_a_digest_are_named_and_nothing_is_routed(figures, tmp_path):
    assert figures("--check", "toy", "i5") == (1, ["toy: stale", "i5: missing"])
    assert figures("tyo")[0] == 2
    assert not (tmp_path / "build").exists()


@pytest.mark.slow
@pytest.mark.ci
def test_a_row_gets_its_best_seed_and_is_current_until_something_changes(figures, pretend):
    [old] = routed.routed_builds()
    pretend.nextpnr({old.seed + 1: outcome(100)})
    assert figures("toy", "--seeds", "3")[0] == 0
    [row] = routed.routed_builds()
    assert (row.seed, row.mhz, row.clock_hz) == (old.seed + 1, 100, 95_000_000)
    assert figures("toy") == (0, ["toy: current"])
    pretend.nextpnr(version="(Version 2)")
    assert figures("toy", "--check") == (1, ["toy: stale"])
