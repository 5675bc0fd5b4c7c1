"""`core` and `leakage` for FrodoKEM."""

import json

import pytest

from litepqc.soc.schemes.frodo.lab import CORES
from litepqc.sw.figures.frodo import MASKED
from litepqc.sw.host.cli import main

TOY = "FrodoKEM-32-SHAKE"


def run(capsys, line):
    status = main([*line.split(), "--json"])
    out, err = capsys.readouterr()
    return json.loads(out) if status == 0 else err


def test_a_set_chooses_which_cores_are_listed(capsys):
    assert list(run(capsys, f"core --params {TOY}")["cores"]) == list(CORES)


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.slow) if n == "engine" else n for n in CORES]
)
def test_each_core_gives_the_models_answers(capsys, name):
    report = run(
        capsys, f"core {name} --params eFrodoKEM-32-AES --profile small --with masked=true"
    )
    assert (report["passed"], report["answers"]) == (True, "sage")


def test_a_sweep_of_the_multipliers(capsys):
    runs = run(capsys, f"core packer --params {TOY} --profile small --with multipliers=8,32")[
        "runs"
    ]
    assert [each["cycles"] // 64 for each in runs] == [4, 1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fft", "there is no core 'fft'; there are sampler"),
        ("matrix --with panel=8", "a setting of Classic McEliece"),
        ("matrix --with multipliers=16", "multipliers must be 128, not 16"),
    ],
)
def test_what_does_not_suit_the_scheme_is_refused(capsys, words, message):
    assert message in run(capsys, f"core {words} --params {TOY}")


def test_the_sampler_leaks(capsys, tmp_path):
    report = run(capsys, f"leakage sampler --params {TOY} --traces 200 --output {tmp_path}")
    assert report["control_max_t"] < report["threshold"] < report["max_t"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["keygen", "engine"])
def test_whole_operations_leak(capsys, tmp_path, name):
    line = f"leakage {name} --params {TOY} --profile small --traces 200 --output {tmp_path}"
    assert run(capsys, line)["stages"]["noise"]["leaking_cycles"]


@pytest.mark.slow
def test_the_masked_product_leaks_only_if_its_masks_never_change(capsys):
    lines = MASKED, f"{MASKED} --zero-masks"
    masked, unmasked = (run(capsys, line)["stages"]["decrypt"] for line in lines)
    assert masked["leaking_cycles"] == 0
    assert unmasked["leaking_cycles"] > 32  # S itself is multiplied in 64.
