"""The command as a process: with closed standard streams, and interrupted in a first build."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from litepqc.cores.mceliece.codes import find_set
from litepqc.sage_ref.mceliece import kem

LITEPQC = Path(sys.executable).with_name("litepqc")
TOY = "m=6,t=5,n=53"
KEYGEN = f"keygen --params {TOY} --profile small --seed seed --pk pk --sk sk".split()
PATIENCE = 900  # The simulator may have to be built first.


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("seed").write_bytes(bytes(32))


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    return result.returncode, result.stdout, result.stderr


def closing(streams, *words):
    return run("/bin/sh", "-c", f'exec "$@" {streams}', "sh", LITEPQC, *words)


@pytest.mark.parametrize("streams", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_a_key_is_made_with_closed_streams(streams):
    status, _, errors = closing(streams, *KEYGEN)
    assert (status, errors) == (0, "")
    assert Path("sk").read_bytes() == kem.keygen(find_set(TOY), bytes(32)).secret_key


def test_the_console_says_that_it_needs_a_terminal():
    status, _, errors = closing("<&-", "console", "--params", TOY)
    assert (status, errors.count("\n")) == (1, 1)
    assert "needs a terminal" in errors


def test_an_error_does_not_go_to_standard_output_instead():
    assert closing("2>&-", "kat", "--params", "none", "--json") == (1, "", "")


INTERRUPTIONS = {
    "plainly": "signal.raise_signal(signal.SIGINT)",
    "in a finalizer": "weakref.finalize(set(), signal.raise_signal, signal.SIGINT); time.sleep(60)",
    "in a class's making": """\
class Field:
        def __set_name__(self, owner, name): signal.raise_signal(signal.SIGINT)
    class Owner:
        field = Field()""",
}


@pytest.mark.parametrize("how", INTERRUPTIONS)
def test_ctrl_c_while_the_cores_are_made_says_only_that(how, monkeypatch):
    script = f"""
import signal, sys, time, weakref
from litepqc.cores.mceliece.engine import Engine
from litepqc.sw.host.cli import main

def elaborate(self, platform, whole=Engine.elaborate):
    parts = whole(self, platform)
    {INTERRUPTIONS[how]}
    sys.exit("it went on")

Engine.elaborate = elaborate
sys.exit(main())
"""
    monkeypatch.setenv("LITEPQC_CACHE", "cache")
    expected = 128 + signal.SIGINT, "", "litepqc: interrupted\n"
    assert run(sys.executable, "-c", script, *KEYGEN) == expected


@pytest.mark.slow
@pytest.mark.skipif(shutil.which("verilator") is not None, reason="Verilator is on the PATH")
@pytest.mark.parametrize("sign", ["downloads", "bin"])
def test_ctrl_c_while_conda_forges_tools_are_installed_says_only_that(sign, monkeypatch):
    monkeypatch.setenv("LITEPQC_CACHE", "cache")
    with subprocess.Popen([LITEPQC, *KEYGEN], stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not any(Path().glob(f"cache/tools/*/{sign}")):
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE) == (None, "litepqc: interrupted\n")
    shutil.rmtree("cache")
