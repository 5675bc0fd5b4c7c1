"""`litepqc verilog`, and what it writes under other tools."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.cores.errors import BuildError
from litepqc.soc.schemes.mceliece.lab import LAB
from litepqc.sw.host.cli import main
from tests.programs import folder_of, icarus, verilator, yosys

TOY = "m=5,t=3,n=29f"
BLOCKS = list(LAB.exported)
ENGINES = ["", "--bus wishbone", "--bus axi"]


@pytest.fixture
def export(tmp_path, capsys):
    def write(options, params=TOY):
        line = ["verilog", "--params", params, "--output", str(tmp_path), "--json"]
        assert main([*line, *options.split()]) == 0
        return json.loads(capsys.readouterr().out)["module"]

    return write


def simulate(module, folder):
    """What its testbench prints, which must be the same in Verilog and in SystemVerilog."""
    sources = [f"{module}_tb.v", f"{module}.v"]
    said = icarus(sources, folder)
    assert icarus(sources, folder, "2012") == said
    return said


def damage(path):
    """Changes the last digit of a file of hex."""
    text = path.read_text().rstrip()
    path.write_text(f"{text[:-1]}{int(text[-1], 16) ^ 1:x}\n")


@pytest.mark.parametrize("core", BLOCKS)
def test_each_block_passes_its_testbench_and_fails_on_a_wrong_answer(export, tmp_path, core):
    module = export(f"--core {core} --profile small")
    assert "PASS" in simulate(module, tmp_path)
    damage(tmp_path / f"{module}_o.hex")
    with pytest.raises(BuildError, match=r"FAIL .* wrong word on o"):
        simulate(module, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("core", BLOCKS)
@pytest.mark.parametrize("params", ["m=4,t=2,n=9", "m=8,t=11,n=201pc"])
def test_each_block_is_right_at_its_widest(export, tmp_path, core, params):
    assert "PASS" in simulate(export(f"--core {core}", params), tmp_path)


@pytest.mark.parametrize("options", ENGINES)
def test_the_engine_passes_its_testbench(export, tmp_path, options):
    assert "PASS" in simulate(export(f"--profile small {options}"), tmp_path)


def test_an_engine_with_a_very_wide_port_passes_its_testbench(export, tmp_path):
    (profile := tmp_path / "row.toml").write_text('base = "small"\nport_width = 1024')
    assert "PASS" in simulate(export(f"--profile {profile} --operations encap,decap"), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("options", [*ENGINES, *(f"--core {core}" for core in BLOCKS)])
def test_all_pass_under_verilator(export, tmp_path, options):
    module = export(f"--profile small {options}")
    assert "PASS" in verilator([f"{module}_tb.v", f"{module}.v"], f"{module}_tb", tmp_path)


@pytest.mark.slow
def test_so_does_a_hardened_one(export, tmp_path):
    profile = tmp_path / "hard.toml"
    profile.write_text('base = "small"\nmasked = true\nredundant = true')
    module = export(f"--profile {profile} --operations decap --bus wishbone")
    assert "PASS" in verilator([f"{module}_tb.v", f"{module}.v"], f"{module}_tb", tmp_path)
    headers = "".join(path.read_text() for path in tmp_path.rglob("*.h"))
    assert "MCELIECE_SECRET_SHARES 2" in headers
    assert "mceliece_output_read" in headers


@pytest.mark.slow
@pytest.mark.parametrize("bus", ["wishbone", "axi4"])
@pytest.mark.parametrize("profile", ["fast", "balanced"])
def test_so_do_wider_engines(export, tmp_path, profile, bus):
    module = export(f"--profile {profile} --bus {bus}", "m=6,t=4,n=56pcf")
    assert "PASS" in simulate(module, tmp_path)


@pytest.mark.parametrize(
    ("operation", "answer"), [("keygen", "seed"), ("encap", "encaps"), ("decap", "decaps")]
)
def test_the_testbench_of_each_operation_alone_can_fail(export, tmp_path, operation, answer):
    module = export(f"--profile small --operations {operation}")
    assert "PASS" in simulate(module, tmp_path)
    image = tmp_path / f"{module}.hex"
    inputs, _, answers = image.read_text().rpartition("@")
    image.write_text(f"{inputs}@{answers.split()[0]}\n00\n")
    with pytest.raises(BuildError, match=f"FAIL .* wrong {answer}"):
        simulate(module, tmp_path)


def test_the_testbench_notices_a_public_key_with_one_wrong_bit(export, tmp_path):
    module = export("--profile small --operations keygen")
    bench = tmp_path / f"{module}_tb.v"
    bench.write_text(
        bench.read_text().replace("    check_pair(", "ram[0] = ram[0] ^ 1; check_pair(")
    )
    with pytest.raises(BuildError, match="the keys are not a pair"):
        simulate(module, tmp_path)


def test_fusesoc_runs_the_testbench(export, tmp_path):
    module = export("--core sorter")
    name = (tmp_path / f"{module}.core").read_text().splitlines()[1].removeprefix("name: ")
    fusesoc = Path(sys.executable).with_name("fusesoc")
    path = f"{folder_of('iverilog', 'iverilog')}{os.pathsep}{os.environ['PATH']}"
    command = [fusesoc, "--cores-root", ".", "run", "--target", "sim", name]
    environment = os.environ | {"PATH": path, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert "PASS" in subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)


def test_the_files_are_the_same_each_time_and_tell_nothing_of_the_machine(tmp_path):
    def written(run):
        options = f"--params {TOY} --profile small --operations encap --bus axi --output out"
        (folder := tmp_path / run).mkdir()
        environment = os.environ | {"PYTHONHASHSEED": run, "LITEPQC_CACHE": str(folder / "cache")}
        command = [Path(sys.executable).with_name("litepqc"), "verilog", *options.split()]
        subprocess.run(command, cwd=folder, env=environment, check=True)
        return {path.name: path.read_text() for path in (folder / "out").rglob("*.*")}

    first = written("1")
    assert first == written("2")
    for place in (tmp_path, Path(__file__).parents[2], sys.prefix, ".py"):
        assert str(place) not in "".join(first.values())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--core sort --output out", "there is no core 'sort'; there are engine, encapsulator"),
        ("--core sorter --bus axi --output out", "only for the engine"),
        ("--core sorter --output taken", "is not a folder"),
        ("--core sorter --output taken/out", "taken is not a folder"),
        ("--core sorter --output .", "mceliece_sorter.md: exists; use --force"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    before = {Path("taken"), Path("mceliece_sorter.md")}
    for path in before:
        path.touch()
    assert main(["verilog", "--params", TOY, *options.split()]) == 1
    assert cause in capsys.readouterr().err
    assert set(Path().iterdir()) == before


@pytest.mark.slow
def test_the_large_memories_become_block_ram_on_a_xilinx(export, tmp_path):
    module = export("--profile small", "mceliece348864")
    left = "t:$mem_v2 r:SIZE>=256 %i"
    script = [
        f"read_verilog {module}.v",
        f"synth_xilinx -flatten -top {module} -run :map_ffram",
        f"select -assert-none {left}",
        "tee -o cells.json stat -json",
    ]
    yosys("; ".join(script), tmp_path)
    cells = json.loads((tmp_path / "cells.json").read_text())["design"]["num_cells_by_type"]

    assert {"RAMB18E1", "RAMB36E1"} <= set(cells)
    assert not {"RAM128X1D", "RAM256X1S"} & set(cells)
