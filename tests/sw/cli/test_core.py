import csv
import json
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from litepqc.cores.mceliece import sim
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.schemes.mceliece import exchange_check
from litepqc.soc.schemes.mceliece.catalogue import BLOCKS
from litepqc.soc.schemes.mceliece.samples import Message
from litepqc.sw.host.cli import main, simulation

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
    assert list(cores) == [*BLOCKS, "key_generator", "decryptor", "engine"]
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
    assert "plain arithmetic; install the `sage` extra" in " ".join(out.split())


def test_a_wrong_core_fails(core, monkeypatch):
    right = sim.multiplier
    monkeypatch.setattr(sim, "multiplier", lambda field, a, b: right(Field(0b1100001), a, b))
    status, out, err = core(f"multiplier {TOY} --json")
    [run] = json.loads(out)["runs"]
    assert (status, run["passed"]) == (1, False)
    assert "of `o` is" in run["fault"]
    assert "wrong result" in err


def test_every_part_of_an_exchange_is_checked_without_sage():
    params, seed = find_set("m=6,t=4,n=56f"), bytes(32)
    sent, keys = Message.made_up(params), kem.keygen(params, seed)
    ciphertext, secret, _ = kem.encap(params, keys.public_key, sent.draw)
    made = sim.Exchange(*keys, ciphertext, secret, secret, {})
    assert exchange_check.fault(made, seed, sent, with_model=True) is None

    fields = params.code.secret_key_fields
    places = [("secret_key", at.start) for name, at in fields.items() if name != "pivots"]
    places += [(name, 0) for name in ("public_key", "ciphertext", "sent_secret", "received_secret")]
    for name, place in places:
        damaged = bytearray(getattr(made, name))
        damaged[place] ^= 1
        wrong = replace(made, **{name: bytes(damaged)})
        assert "is wrong" in exchange_check.fault(wrong, seed, sent, with_model=False)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("fft", 2, "give --params"),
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
    assert "can take long" in core("berlekamp_massey --params m=10,t=8,n=1000")[2]


def test_the_settings_reported_are_those_that_ran(core):
    [run] = json.loads(core("gf2_systemizer --params m=4,t=2,n=9 --with panel=64 --json")[1])[
        "runs"
    ]
    assert run["settings"]["panel"] == 2


def test_a_hang_up_after_sage_has_started_is_no_success():
    script = f"""
import os, signal, sys
from litepqc.sw.host.cli import main
from litepqc.sw.host.lab.sweep import Point
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under nohup.
Point.run = lambda *_, **__: (os.kill(os.getpid(), signal.SIGHUP), signal.pause())
sys.exit(main("core multiplier {TOY}".split()))
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 128 + signal.SIGHUP
