"""Other versions of LiteX and of Python.

LITEPQC_LITEX names a folder with the checkouts litex, litedram, litex-boards and migen, as
litex_setup.py leaves it. The slow tests install the last commit.
"""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from litepqc.cores.mceliece.codes import find_set
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.schemes.mceliece.lab import LAB
from litepqc.soc.toolchain import conda
from litepqc.soc.toolchain.cache import cached, root
from tests.programs import icarus
from tests.reuse.test_install import ROOT, run
from tests.sw.cli.test_cli_simulated import press_ctrl_c_twice
from tests.sw.lines import PROMPT, in_terminal

TOY = "m=5,t=3,n=29f"
BUSES = ["wishbone", "axi"]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
CHECKOUTS = ["migen", "litex", "litedram", "litex-boards"]

READ_BACK = f"""
import json, sys, types
from litex.soc.integration.builder import Builder
from litex.tools.remote.csr_builder import CSRBuilder
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.profiles import SMALL
from tests.reuse.stock import StockSoc

files = dict(csr_csv=sys.argv[1] + "/csr.csv", csr_json=sys.argv[1] + "/csr.json")
Builder(StockSoc(find_set("{TOY}"), SMALL), sys.argv[1], compile_software=False, **files).build()
client = CSRBuilder(types.SimpleNamespace(read=None, write=None), files["csr_csv"])
json.dump(client.constants.d, open(sys.argv[1] + "/read.json", "w"))
"""


def check_that_litex_reads_back_a_name_with_commas(python, folder):
    subprocess.run([python, "-c", READ_BACK, folder], cwd=ROOT, check=True)
    header = (folder / "software/include/generated/soc.h").read_text()
    from_csv = json.loads((folder / "read.json").read_text())
    from_json = json.loads((folder / "csr.json").read_text())["constants"]
    for name, value in (("mceliece_name", TOY.removesuffix("f")), ("mceliece_set", TOY)):
        assert from_csv[name] == from_json[name] == value
        assert f'#define {name.upper()} "{value}"\n' in header


def test_a_code_of_ones_own_keeps_its_name_in_every_file(tmp_path):
    check_that_litex_reads_back_a_name_with_commas(sys.executable, tmp_path)


def test_pip_accepts_every_python_that_is_tested():
    assert all(
        version in SpecifierSet(PROJECT["project"]["requires-python"]) for version in PYTHONS
    )


def test_pip_accepts_the_tested_versions_and_those_from_git():
    project = PROJECT["project"]
    needs = map(Requirement, project["dependencies"] + project["optional-dependencies"]["fpga"])
    accepted = {need.name: need.specifier for need in needs}
    tested = dict(line.split("==") for line in PROJECT["dependency-groups"]["tested"])
    for name, from_git in zip(CHECKOUTS, ["0.9.2", *["2026.4"] * 3], strict=True):
        assert tested[name] in accepted[name]
        assert from_git in accepted[name]
    assert "2024.8" not in accepted["litex"]


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    """The programs of an environment that got LiteX from git first, and then litepqc."""
    if not (source := os.environ.get("LITEPQC_LITEX")):
        pytest.skip("LITEPQC_LITEX does not name a folder of LiteX's checkouts")
    folder = tmp_path_factory.mktemp("git")
    run(sys.executable, "-m", "venv", "env", folder=folder)
    install = [folder / "env/bin/pip", "install", "--quiet"]
    for name in CHECKOUTS:
        shutil.copytree(Path(source, name), folder / name, ignore=shutil.ignore_patterns(".git"))
        run(*install, "--editable", folder / name, folder=folder)
    for_the_bios = ["pythondata-software-picolibc", "pythondata-software-compiler_rt"]
    run("git", "clone", "--quiet", ROOT, "litepqc", folder=folder)
    run(*install, "./litepqc[fpga]", *for_the_bios, folder=folder)
    return folder / "env/bin"


@pytest.mark.slow
def test_pip_leaves_litex_from_git_alone(from_git, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    listing = subprocess.check_output([from_git / "pip", "list", "--editable", "--format=json"])
    assert {package["name"].replace("_", "-") for package in json.loads(listing)} == set(CHECKOUTS)


@pytest.mark.slow
@pytest.mark.parametrize("board", [[], ["--board", "ulx3s-85f"]], ids=["plain", "board"])
def test_the_simulator_works_with_litex_from_git(from_git, tmp_path, board):
    (tmp_path / "seed").write_bytes(bytes(32))
    line = f"keygen --params {TOY} --profile small --seed seed --pk pk --sk sk"
    run(from_git / "litepqc", *line.split(), *board, folder=tmp_path)
    assert (tmp_path / "sk").read_bytes() == kem.keygen(find_set(TOY), bytes(32)).secret_key


@pytest.mark.slow
@pytest.mark.parametrize("bus", BUSES)
def test_the_export_works_with_litex_from_git(from_git, tmp_path, bus):
    line = f"verilog --params {TOY} --profile small --bus {bus} --output ."
    run(from_git / "litepqc", *line.split(), folder=tmp_path)
    for generation in ("2005", "2012"):
        sources = [f"mceliece_{bus}_tb.v", f"mceliece_{bus}.v"]
        assert "PASS" in icarus(sources, tmp_path, generation)


@pytest.mark.slow
@pytest.mark.parametrize("board", ["ulx3s-85f", "colorlight-i9"])
def test_a_boards_soc_is_generated_with_litex_from_git(from_git, tmp_path, board):
    line = f"build --params {TOY} --profile small --board {board} --generate-only --output out"
    run(from_git / "litepqc", *line.split(), folder=tmp_path)
    assert any("mceliece_engine" in path.read_text() for path in tmp_path.rglob("*.v"))


@pytest.mark.slow
def test_a_target_names_the_picolibc_that_litex_from_git_needs(from_git, tmp_path):
    line = f"build --params {TOY} --target radiona_ulx3s --generate-only"
    command = ["env", "-u", "PYTHONPATH", from_git / "litepqc", *line.split()]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "needs picolibc 1.8.11 or later" in said
    assert "pip install --force-reinstall git+" in said


@pytest.mark.slow
def test_litex_from_git_reads_back_a_name_with_commas(from_git, tmp_path):
    check_that_litex_reads_back_a_name_with_commas(from_git / "python", tmp_path)


EXPORT_ALL = """
import sys
from litepqc.sw.host.cli import main
sys.exit(any(main(["verilog", *line.split()]) for line in sys.argv[1:]))
"""


def export_all(python, folder):
    """The text of each file, by its path. The cache is empty, so this Python makes them all."""
    parts = [f"--core {core}" for core in LAB.exported]
    parts += ["", *(f"--bus {bus}" for bus in BUSES)]
    options = [f"--params {TOY} --profile small {part}" for part in parts]
    every = "--operations keygen,encap,decap,encrypt,decrypt"
    options += [
        f"--params m=6,t=4,n=56pc --profile {name} {every}" for name in ("fast", "balanced")
    ]
    lines = [f"{line} --output out/{k}" for k, line in enumerate(options)]
    run(python, "-c", EXPORT_ALL, *lines, folder=folder, LITEPQC_CACHE=str(folder / "cache"))
    return {path.relative_to(folder): path.read_text() for path in folder.glob("out/*/*")}


def python_of(version):
    packages = [f"python={version}"]
    prefix = cached("tools", packages, partial(conda.install, packages=packages, need=version))
    return prefix / "bin/python"


@pytest.mark.slow
def test_every_python_exports_the_same_bytes(tmp_path):
    exports = []
    (tested := tmp_path / "tested.txt").write_text(
        "\n".join(PROJECT["dependency-groups"]["tested"])
    )
    for version in PYTHONS:
        folder = tmp_path / version
        run(python_of(version), "-m", "venv", folder, folder=tmp_path)
        pip = [folder / "bin/pip", "install", "--quiet", "--constraint", tested]
        run(*pip, f"git+{ROOT.as_uri()}", folder=folder)
        exports.append(export_all(folder / "bin/python", folder))

    first, *others = exports
    assert len(first) > 100
    for other in others:
        assert [path for path in first if first[path] != other[path]] == []


@pytest.mark.slow
def test_the_readmes_commands_work_under_the_latest_python(tmp_path):
    """With a toy code and no routing. Only what a compiler has made comes from the usual cache."""
    run("git", "clone", "--quiet", ROOT, clone := tmp_path / "clone", folder=tmp_path)
    (cache := tmp_path / "cache").mkdir()
    for stage in ("tools", "model", "runtime", "program", "zig"):
        (root() / stage).mkdir(parents=True, exist_ok=True)
        (cache / stage).symlink_to(root() / stage)
    python = ["env", "-u", "PYTHONPATH", f"LITEPQC_CACHE={cache}", python_of(PYTHONS[-1])]
    launcher, toy = [*python, clone / "sw" / "run.py"], "--params m=6,t=4,n=56f --profile small"
    for line in (
        "pytest -n0 -q tests/cores/mceliece/field/test_inverter.py",  # It installs every extra.
        "litepqc core fft --params m=6,t=4,n=56 --vcd fft.vcd",
        f"litepqc keygen {toy} --pk key.pk --sk key.sk",
        f"litepqc encap {toy} --pk key.pk --ct message.ct --ss sender.ss",
        f"litepqc decap {toy} --sk key.sk --ct message.ct --ss receiver.ss",
        f"litepqc verilog {toy} --bus axi --output build/axi",
        f"litepqc build {toy} --board ulx3s-85f --generate-only",
        f"litepqc build {toy} --target gsd_orangecrab --generate-only",
        f"litepqc core multiplier {toy} --area",
        f"litepqc leakage fft {toy} --traces 8 --output build/fft",
    ):
        run(*launcher, *line.split(), folder=clone)
    assert (clone / "sender.ss").read_bytes() == (clone / "receiver.ss").read_bytes()
    with in_terminal(*launcher, "litepqc", "console", *toy.split()) as (process, screen):
        screen.read_until(PROMPT)
        assert "attempts: " in screen.command("keygen")
        assert press_ctrl_c_twice(process) == 0
