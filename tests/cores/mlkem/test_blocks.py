"""Each core against both models. tests/trust has the whole engine."""

import json
from dataclasses import replace
from random import Random

import pytest

from litepqc.cores.mlkem.params import PARAMETER_SETS, TOY_SETS, N
from litepqc.cores.mlkem.profiles import FAST, SMALL
from litepqc.soc.schemes.mlkem import blocks
from litepqc.soc.schemes.mlkem.lab import CORES
from litepqc.sw.host.cli import main
from tests.testbench import assert_right, times

[TOY], (LEAST, _, MOST) = TOY_SETS.values(), PARAMETER_SETS.values()
slow = pytest.mark.slow
EACH_WIDTH = [FAST, *(pytest.param(replace(FAST, lanes=k), marks=slow) for k in (2, 4))]
each_width = pytest.mark.parametrize("profile", EACH_WIDTH, ids=lambda p: f"{p.lanes} lanes")


def check_each_case(block):
    assert_right(block, trials=len(block.rare) + 2)


@each_width
@pytest.mark.parametrize("make", [blocks.transform, blocks.products, blocks.matrix])
def test_a_core_at_a_rank_of_two(make, profile):
    check_each_case(make(LEAST, profile))


@each_width
@pytest.mark.parametrize("params", [LEAST, MOST], ids=["512", "1024"])
def test_the_noise_and_every_value_in_every_form(params, profile):
    decoders = (blocks.decoder(params, profile, form) for form in range(4))
    for block in (blocks.sampler(params, profile), blocks.encoder(params, profile), *decoders):
        check_each_case(block)


def test_the_layers_of_a_transform_follow_without_a_gap():
    [cycles] = times(blocks.transform(TOY, FAST), "the inverse")
    assert cycles <= 2 * N // 8 + 7 * N // 16 + 4


def test_the_matrix_takes_one_time_unless_an_entry_needs_a_fourth_block():
    block = blocks.matrix(TOY, FAST)
    unlucky = block.rare["a first entry that needs a fourth block"](Random(0))
    assert (
        blocks.blocks_needed(b"".join(w.to_bytes(8, "little") for w in unlucky[0]["i"]), 0, 0) > 3
    )
    assert len(times(block, "the transpose")) == 1 < len(times(block))


def run(capsys, line):
    status = main([*line.split(), "--params", TOY.name, "--json"])
    out, err = capsys.readouterr()
    return json.loads(out) if status == 0 else err


@pytest.mark.parametrize(
    "name", [name if name == "butterfly" else pytest.param(name, marks=slow) for name in CORES]
)
def test_each_core_runs_from_the_command_line(capsys, name):
    assert run(capsys, f"core {name} --profile {SMALL.name}")["passed"]


def test_a_setting_that_the_cores_lack_is_refused(capsys):
    assert "lanes must be 2, 4 or 8" in run(capsys, "core transform --with lanes=3")


@slow
def test_decapsulation_leaks(capsys, tmp_path):
    report = run(capsys, f"leakage decap --traces 200 --output {tmp_path}")
    assert report["stages"]["product"]["leaking_cycles"]
