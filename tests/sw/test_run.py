"""sw/run.py, on an empty project and with a stand-in for pip, so that nothing is downloaded."""

import os
import runpy
import shutil
import subprocess
import sys
import zipapp
from pathlib import Path

import pytest

from litepqc.sw import run
from litepqc.sw.run import Environment, Level

FAKE_PIP = """
import pathlib, sys
with open("calls", "a") as calls:
    print(*sys.argv[sys.argv.index("--editable") + 1:], file=calls)
pathlib.Path("kept_to").write_text(open(sys.argv[sys.argv.index("--constraint") + 1]).read())
print("chatter")
sys.exit(pathlib.Path("offline").exists())
"""
SAGE_LINE = "from litepqc.sage_ref.mceliece.blocks import *; print(GF(2^3).order(), sorter([5, 4]))"
PROJECT = """
[dependency-groups]
dev = ["litepqc[fpga]", "sage"]
tested = ["litex==1", "migen==2"]
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A checkout whose Python has neither pip nor ensurepip, as on Debian."""
    (tmp_path / "pip").mkdir()
    (tmp_path / "pip" / "__main__.py").write_text(FAKE_PIP)
    zipapp.create_archive(tmp_path / "pip")
    monkeypatch.setattr(run, "PIP_ZIPAPP", (tmp_path / "pip.pyz").as_uri())
    succeeds = run.succeeds
    monkeypatch.setattr(run, "succeeds", lambda *words: "-m" not in words and succeeds(*words))

    root = tmp_path / "checkout"
    (root / "sw").mkdir(parents=True)
    shutil.copy(run.__file__, root / "sw")
    (root / "pyproject.toml").write_text(PROJECT)
    return root


def calls(root):
    return (root / "calls").read_text().splitlines()


@pytest.mark.parametrize(
    ("command", "level"),
    [
        ("litepqc keygen --params mceliece348864", Level.SIMULATOR),
        ("litex_term port", Level.SIMULATOR),
        ("litepqc kat --board=ulx3s-85f", Level.FPGA),
        ("litepqc boards", Level.FPGA),
        ("litepqc leakage decap", Level.LEAKAGE),
        ("litepqc build --target=digilent_arty", Level.TARGETS),
        ("./examples/up5k.sh", Level.TESTS),
        ("pytest -m slow", Level.TESTS),
        ("python -m pytest", Level.TESTS),
    ],
)
def test_a_command_gets_only_what_it_needs(command, level):
    assert run.level_for(command.split()) == level


def test_pip_runs_only_when_more_is_needed_and_keeps_off_stdout(root, capfd):
    for level in (Level.SIMULATOR, Level.SIMULATOR, Level.TESTS, Level.FPGA):
        Environment(root).prepare(level)
    assert calls(root) == [".", ".[fpga,leakage,targets,sage] sage"]
    (root / "pyproject.toml").write_text(f"{PROJECT}# changed")
    Environment(root).prepare(Level.FPGA)
    assert calls(root)[2:] == [".[fpga]"]
    assert capfd.readouterr().out == ""


def test_pip_is_kept_to_the_tested_versions(root):
    Environment(root).prepare(Level.SIMULATOR)
    assert (root / "kept_to").read_text().split() == ["litex==1", "migen==2"]


@pytest.mark.parametrize("option", ["", "-n0"])
def test_the_tests_use_every_core_unless_told_not_to_and_still_write_waveforms(tmp_path, option):
    line = f"-m pytest -p no:cacheprovider tests/cores/common/test_health.py -k good_noise {option}"
    environment = os.environ | {"PYTEST_ADDOPTS": "-v --maxprocesses=2"}
    command = [sys.executable, *line.split(), f"--vcd={tmp_path}"]
    said = subprocess.check_output(
        command, cwd=Path(__file__).parents[2], env=environment, text=True
    )
    assert ("scheduling tests via LoadFileScheduling" in said) == (not option)
    assert list(tmp_path.glob("*.vcd"))


def test_an_install_that_was_cut_short_is_taken_up_again(root):
    (root / "offline").touch()
    with pytest.raises(SystemExit, match="pip failed"):
        Environment(root).prepare(Level.SIMULATOR)
    (root / "offline").unlink()
    (packages,) = root.glob(".venv/lib/*/site-packages")
    for name in ("half-1.dist-info", "whole-1.dist-info"):
        (packages / name).mkdir()
    (packages / "whole-1.dist-info" / "INSTALLER").touch()
    Environment(root).prepare(Level.SIMULATOR)
    assert calls(root) == [".", "."]
    assert [path.name for path in packages.iterdir()] == ["whole-1.dist-info"]


def test_a_moved_checkout_starts_afresh(root):
    Environment(root).prepare(Level.SIMULATOR)
    (root / ".venv" / "stale").touch()
    moved = root.rename(root.with_name("moved"))
    Environment(moved).prepare(Level.SIMULATOR)
    assert calls(moved) == [".", "."]
    assert not (moved / ".venv" / "stale").exists()


def test_no_pip_anywhere_is_explained(root):
    root.with_name("pip.pyz").unlink()
    with pytest.raises(SystemExit, match="python3-venv"):
        Environment(root).prepare(Level.SIMULATOR)


def test_the_command_runs_in_the_environment_from_any_folder(root, tmp_path):
    Environment(root).prepare(Level.SIMULATOR)

    def launch(*command):
        words = [sys.executable, root / "sw" / "run.py", *command]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    result = launch("python", "-c", "import os, sys; print(sys.prefix, os.getcwd()); sys.exit(7)")
    assert list(map(Path, result.stdout.split())) == [root / ".venv", tmp_path]
    assert (result.returncode, result.stderr) == (7, "")
    assert launch("litpqc").stderr == "run.py: cannot run litpqc: No such file or directory\n"
    assert launch().returncode == 2


@pytest.mark.parametrize("version", [(3, 10, 13), (3, 15, 0)])
def test_other_pythons_are_turned_away(version, monkeypatch):
    monkeypatch.setattr(sys, "version_info", version)
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.14"):
        runpy.run_path(run.__file__)


@pytest.mark.parametrize(
    "words", [[], ["own.sage"], ["-c", SAGE_LINE]], ids=["prompt", "script", "-c"]
)
def test_sage_has_its_syntax_its_names_and_our_models(tmp_path, words):
    (tmp_path / "own.sage").write_text(SAGE_LINE + "\n")
    launcher = """
import pathlib, sys
from litepqc.sw.run import Environment
environment = Environment(pathlib.Path.cwd())
environment.python = pathlib.Path(sys.executable)
environment.execute(["sage", *sys.argv[1:]])
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", launcher, *words],
        cwd=tmp_path,
        env=os.environ | {"DOT_SAGE": str(tmp_path)},
        input=SAGE_LINE + "\n",
        text=True,
    )
    assert "8 [1, 0]" in printed
