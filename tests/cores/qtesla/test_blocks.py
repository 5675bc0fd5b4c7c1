"""Each core against its models. tests/trust has the whole engine."""

import json
from dataclasses import replace

import pytest

from litepqc.cores.qtesla.params import P_I, P_III, TOY
from litepqc.cores.qtesla.profiles import FAST, SMALL
from litepqc.soc.schemes.qtesla import blocks
from litepqc.soc.schemes.qtesla.lab import CORES
from litepqc.sw.host.cli import main
from tests.testbench import answer, assert_right, times

slow = pytest.mark.slow
ALONE = [name for name, entry in CORES.items() if entry.exported]
WIDE = replace(P_III, n=128, root=pow(P_III.root, 16, P_III.q))
"""It has all of p-III's widths, and its rate, which the toy lacks."""


def check_each_case(block):
    assert_right(block, trials=len(block.rare) + 2)


@pytest.mark.parametrize("name", ALONE)
def test_a_core_of_the_toy(name):
    check_each_case(CORES[name].block(TOY, SMALL))


@pytest.mark.parametrize(
    "name", [name if name == "mask" else pytest.param(name, marks=slow) for name in ALONE]
)
def test_a_core_with_the_other_widths(name):
    check_each_case(CORES[name].block(WIDE, replace(FAST, lanes=8)))


def test_each_bound_is_tried_from_both_sides():
    for case, groups in (("z at its bounds", 1), ("w at its bounds", 2)):
        verdicts = answer(blocks.encoder(P_I, SMALL), case)["verdicts"]
        passed = [each["passed"] for each in verdicts]
        assert all(len(set(passed[3 * k : 3 * k + 3])) == 2 for k in range(2 * groups))


@pytest.mark.parametrize(
    ("make", "case"),
    [(blocks.largest_sum, "rising magnitudes"), (blocks.sparse_multiplier, "terms at both ends")],
)
def test_a_core_takes_one_time(make, case):
    assert len(times(make(TOY, FAST), case)) == 1


@slow
@pytest.mark.parametrize("name", CORES)
def test_each_core_runs_from_the_command_line(capsys, name):
    assert main(f"core {name} --params {TOY.name} --profile small --json".split()) == 0
    assert json.loads(capsys.readouterr().out)["passed"]


@pytest.mark.parametrize(
    ("setting", "error"),
    [("lanes=3", "lanes must be 2, 4 or 8"), ("butterflies=2", "needs at least as many")],
)
def test_a_setting_that_the_cores_lack_is_refused(capsys, setting, error):
    assert main(f"core multiplier --params {TOY.name} --with {setting}".split()) == 1
    assert error in capsys.readouterr().err
