import ast
import csv
import inspect
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.cores.mceliece.decoding import berlekamp_massey
from litepqc.soc.schemes.mceliece.lab import LAB
from litepqc.soc.sim import verilator
from litepqc.soc.toolchain.cache import silent
from litepqc.sw.host.cli import main, simulation
from litepqc.sw.host.lab import block_of

SLOW = ["encapsulator", "engine"]
TOY = "--params m=6,t=4,n=56"
MANY = " ".join(f"--with {core}_lanes=1,2,4,8,16" for core in ("fft", "goppa", "benes"))


@pytest.fixture
def core(tmp_path, monkeypatch, capsys):
    """Gives the status, and what the command wrote to each stream."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        try:
            status = main(["core", *line.split()])
        except SystemExit as usage:
            status = usage.code
        return status, *capsys.readouterr()

    return run


def test_the_list_has_every_core_with_its_settings(core):
    cores = json.loads(core("--profile small --json")[1])["cores"]
    masked = ["masked_multiplier", "masked_shake256", "mask_generator", "masked_decoder"]
    assert list(cores) == [*LAB.exported, "key_generator", "decryptor", *masked, "engine"]
    assert cores["fft"]["settings"] == {"fft_lanes": 1}
    assert "goppa_lanes=32" in core("")[1]


def test_a_sweep_gives_a_run_a_row_and_a_waveform_for_each_value(core):
    status, out, _ = core(f"fft {TOY} --with fft_lanes=1,2 --vcd w.vcd --csv runs.csv --json")
    report = json.loads(out)
    one, two = report["runs"]
    assert (status, report["answers"], one["passed"], two["passed"]) == (0, "sage", True, True)
    assert [one["settings"], two["settings"]] == [{"fft_lanes": 1}, {"fft_lanes": 2}]
    assert two["cycles"] < one["cycles"]

    with Path("runs.csv").open() as file:
        rows = [(row["fft_lanes"], int(row["cycles"])) for row in csv.DictReader(file)]
    assert rows == [("1", one["cycles"]), ("2", two["cycles"])]
    assert sorted(path.name for path in Path().iterdir()) == sorted(report["files"])
    assert '[dumpfile] "w-2.vcd"' in Path("w-2.gtkw").read_text()


def test_area_grows_with_lanes(core):
    line = f"berlekamp_massey {TOY} --with locator_lanes=1,4 --area --json"
    one, four = json.loads(core(line)[1])["runs"]
    assert 0 < one["luts"] < four["luts"]


def test_without_sage_it_says_which_answers_it_used(core, monkeypatch):
    monkeypatch.setattr(simulation, "has_sage", lambda _: False)
    status, out, _ = core(f"multiplier {TOY}")
    assert status == 0
    assert "plain arithmetic; to add the Sage model" in " ".join(out.split())
    assert "`python3 sw/run.py sage --version`" in " ".join(out.split())


def broken(monkeypatch, old, new):
    """Edits Berlekamp-Massey, as a user would."""
    source = inspect.getsource(berlekamp_massey)
    assert source.count(old) == 1
    exec(source.replace(old, new), names := {"__name__": berlekamp_massey.__name__})
    for method in ("elaborate", "_update"):
        edited = getattr(names["BerlekampMassey"], method)
        monkeypatch.setattr(berlekamp_massey.BerlekampMassey, method, edited)


def test_a_core_that_is_wrong_only_in_a_rare_case_fails_and_the_advice_repeats_it(
    core, monkeypatch
):
    broken(monkeypatch, "discrepancy.any() & (slack >= 0)", "slack >= 0")
    status, out, err = core(f"berlekamp_massey {TOY} --with locator_lanes=2 --seed 5 --json")
    [run] = json.loads(out)["runs"]
    assert (status, run["passed"], "wrong result" in err) == (1, False, True)
    assert run["trials"] > 1
    assert re.match(r"word \d of `o` is 0x\w+, not 0x", run["fault"])
    assert len(ast.literal_eval(run["failure"]["inputs"])["i"]) == 8

    status, out, _ = core(run["failure"]["command"].removeprefix("litepqc core") + " --vcd w.vcd")
    assert status == 1
    assert all(part in out for part in (run["fault"], *run["failure"].values()))
    offered = changes(Path("w.vcd"), "i__payload")
    assert set(ast.literal_eval(run["failure"]["inputs"])["i"]) <= set(offered)


def changes(vcd, name):
    [code] = set(re.findall(rf"\$var wire \d+ (\S+) {name} \$end", vcd.read_text())[:1])
    return [
        int(bits, 2) for bits in re.findall(rf"(?m)^b(\d+) {re.escape(code)}$", vcd.read_text())
    ]


def test_a_core_that_stops_is_ended_with_its_streams_and_states(core, monkeypatch):
    broken(monkeypatch, "m.If(~inverting)", "m.If(inverting)")
    status, out, _ = core(f"berlekamp_massey {TOY} --area --json")
    [run] = json.loads(out)["runs"]
    assert (status, "luts" in run) == (1, False)
    assert run["cycles"] < 3 * 37
    assert (
        "`i` takes none of 7 more, `o` gives none of 4 more; the core is in DIVIDE" in run["fault"]
    )


def test_the_trials_follow_their_options(core):
    def run(options):
        return json.loads(core(f"shuffle {TOY} {options} --json")[1])["runs"][0]

    assert [run(f"--trials {count}")["trials"] for count in (1, 2, 7)] == [1, 2, 7]
    cycles = [run(f"--trials 1 --seed {seed}")["cycles"] for seed in (1, 1, 2)]
    assert cycles[0] == cycles[1] != cycles[2]


@pytest.mark.parametrize("name", [name for name in LAB.cores if name not in SLOW])
def test_the_usual_trials_have_every_rare_case_and_stalls(core, name):
    [run] = json.loads(core(f"{name} {TOY} --json")[1])["runs"]
    assert (run["passed"], run["simulator"]) == (True, "amaranth")
    assert run["rare_cases"] == len(block_of(name, TOY.split()[1]).rare) > 0
    assert run["stalled_trials"] or name == "health_tests"  # It cannot be held up.


@pytest.mark.parametrize("name", SLOW)
def test_a_slow_core_runs_under_verilator_once_that_is_installed(core, name):
    verilator.toolchain(silent)
    [run] = json.loads(core(f"{name} --params m=5,t=3,n=29f --profile small --json")[1])["runs"]
    assert (run["passed"], run["simulator"], run["rare_cases"]) == (True, "verilator", 2)
    if name == "engine":
        steps = [run[f"{step}_cycles"] for step in ("keygen", "encap", "load", "decap")]
        assert (sum(steps), run["attempts"]) == (run["cycles"], 1)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("fft", 2, "give --params"),
        (f"fft {TOY} --trials 0", 2, "from 1 to 1000000"),
        (f"fft {TOY} --seed -1", 2, "give a number"),
        (f"fft {TOY} --against kept", 1, "is not what `litepqc core --json` prints"),
        ("--area", 2, "give the NAME"),
        (f"FTT {TOY}", 1, "did you mean fft?"),
        (f"fft {TOY} --with fft_lanes", 1, "give KEY=VALUE"),
        (f"fft {TOY} --with fft_lane=2", 1, "fft_lanes"),
        (f"fft {TOY} --with fft_lanes=2,3", 1, "power of two"),
        (f"fft {TOY} --with fft_lanes=1 --with fft_lanes=2", 1, "given twice"),
        (f"engine {TOY} --with strip=128 --with port_width=512", 1, "strip"),
        (f"fft {TOY} --vcd w.fst", 1, "end the name in .vcd"),
        (f"fft {TOY} --vcd missing/w.vcd", 1, "missing"),
        (f"fft {TOY} --csv kept", 1, "--force"),
        (f"fft {TOY} --profile kept --csv kept --force", 1, "would overwrite the input"),
        (f"encryptor {TOY} --with port_width=4096", 1, "too wide"),
        (f"fft {TOY} --vcd w.vcd {MANY}", 1, "at most 64 runs"),
    ],
)
def test_a_bad_request_names_its_fault_and_writes_nothing(core, line, status, message):
    Path("kept").write_text("strip = 512")
    found, out, err = core(line)
    assert (found, out) == (status, "")
    assert message in err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"kept": "strip = 512"}


def test_it_says_when_a_key_is_idle_or_a_size_is_slow(core):
    assert "strip makes no difference to fft" in core(f"fft {TOY} --with strip=256")[2]
    assert "can take long" in core("berlekamp_massey --params m=10,t=8,n=1000 --trials 1")[2]


def test_the_settings_reported_are_those_that_ran(core):
    [run] = json.loads(core("gf2_systemizer --params m=4,t=2,n=9 --with panel=64 --json")[1])[
        "runs"
    ]
    assert run["settings"]["panel"] == 2


def test_a_hang_up_after_sage_has_started_is_no_success():
    script = f"""
import os, signal, sys
from litepqc.sw.host.cli import main
from litepqc.sw.host import lab
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under nohup.
lab.check = lambda *_, **__: (os.kill(os.getpid(), signal.SIGHUP), signal.pause())
sys.exit(main("core multiplier {TOY}".split()))
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 128 + signal.SIGHUP
