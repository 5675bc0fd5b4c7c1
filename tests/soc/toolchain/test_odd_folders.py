"""Builds in a cache whose path a shell would misread, that has moved, or that has lost files."""

import shutil
import subprocess
from pathlib import Path

import pytest

from litepqc.soc.sim import verilator
from litepqc.soc.toolchain import conda, firmware
from litepqc.soc.toolchain.cache import silent, stored
from tests.sw.lines import toy_simulator

ODD = 'Zoë O\'Neil "$HOME" (50%)'
MODULE = "module answer(output [7:0] o); assign o = 42; endmodule\n"
MAIN = """\
#include <iostream>
#include "Vanswer.h"
int main() { Vanswer answer; answer.eval(); std::cout << int(answer.o); }
"""


def image(headers):
    return (firmware.build_firmware(headers, silent) / "firmware.bin").read_bytes()


def test_the_firmware_is_the_same_in_an_odd_folder(tmp_path, monkeypatch):
    home, sources = tmp_path / ODD, toy_simulator().sources()
    usual = image(sources)
    shutil.copytree(sources / "generated", home / "generated")
    monkeypatch.setenv("LITEPQC_CACHE", str(home / "cache"))
    assert image(home) == usual


@pytest.mark.slow
def test_the_firmware_is_built_after_zigs_own_cache_is_damaged(tmp_path, monkeypatch):
    sources = toy_simulator().sources()
    monkeypatch.setenv("LITEPQC_CACHE", str(tmp_path))
    usual, libraries = image(sources), list(tmp_path.rglob("libcompiler_rt.a"))
    assert libraries
    for path in libraries:
        path.write_bytes(bytes(path.stat().st_size))
    shutil.rmtree(tmp_path / "firmware")
    assert image(sources) == usual
    assert all(any(path.read_bytes()) for path in tmp_path.rglob("libcompiler_rt.a"))


def test_a_model_is_compiled_in_an_odd_folder(tmp_path, monkeypatch):
    def link_to_installed(prefix, *_):
        for part in ("bin", "share"):
            (prefix / part).symlink_to(installed / part)

    if shutil.which("verilator"):
        pytest.skip("Verilator is on the PATH, so conda-forge's is not used")
    installed = Path(verilator.toolchain(silent).verilator).parents[1]
    monkeypatch.setattr(conda, "install", link_to_installed)
    monkeypatch.setenv("LITEPQC_CACHE", str(tmp_path / ODD))
    model = verilator.toolchain(silent).model("answer", [stored("a.v", MODULE)], "-O0", silent)
    assert (model / "unit0.o").stat().st_size


@pytest.mark.slow
@pytest.mark.parametrize(("first", "second"), [("plain", "moved"), (ODD, f"{ODD} moved")])
def test_conda_forges_tools_work_where_they_are_installed_and_after_a_move(
    tmp_path, monkeypatch, first, second
):
    def build_and_run(cache):
        monkeypatch.setenv("LITEPQC_CACHE", str(cache))
        steps = []
        chain = verilator.toolchain(steps.append)
        model = chain.model("answer", [stored("a.v", MODULE)], "-O0", silent)
        program = chain.program(stored("main.cpp", MAIN), [model], silent)
        return subprocess.check_output([program]), len(steps)

    monkeypatch.setattr(verilator, "_on_path", lambda: None, raising=False)
    assert build_and_run(tmp_path / first) == (b"42", 1)
    assert build_and_run((tmp_path / first).rename(tmp_path / second)) == (b"42", 0)
    shutil.rmtree(tmp_path / second)
