import os
import time

import pytest
import rattler

from litepqc.cores.errors import BuildError
from litepqc.soc.sim import verilator
from litepqc.soc.toolchain import cache, conda


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """`offer(name, version)` puts a program on an otherwise empty PATH. Downloads fail."""

    async def offline(*_, **__):
        raise OSError("no network")

    def offer(name, version):
        (tmp_path / name).write_text(f"#!/bin/sh\necho {version}\n")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LITEPQC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(rattler, "solve", offline)
    return offer


def test_usable_tools_on_the_path_are_used(offer, tmp_path):
    offer("verilator", "Verilator 5.020")
    offer("g++", "g++ 13")
    assert verilator.toolchain(print).compiler == str(tmp_path / "g++")


@pytest.mark.parametrize(
    "programs",
    [
        {"verilator": "Verilator 4.228", "c++": "13"},
        {"verilator": "Verilator 5.020"},
        {"c++": "13"},
    ],
    ids=["old", "no compiler", "no verilator"],
)
def test_other_tools_lead_to_an_install_whose_failure_is_explained(offer, programs):
    for name, version in programs.items():
        offer(name, version)
    with pytest.raises(BuildError, match=r"not on the PATH.*conda-forge failed: no network"):
        verilator.toolchain(print)


@pytest.mark.parametrize("damaged", ["bin/c++", "library"])
def test_installed_tools_that_rot_unseen_are_installed_again(offer, monkeypatch, damaged):
    """A program that no longer starts shows at once, and anything else before a compilation."""

    def install(prefix, *_):
        (prefix / "bin").mkdir()
        for name in ("bin/verilator_bin", "bin/c++", "library"):
            (prefix / name).write_text("#!/bin/sh\nexit 0")
            (prefix / name).chmod(0o755)

    monkeypatch.setattr(conda, "install", install)
    monkeypatch.setattr(cache, "_LARGE_BYTES", 0)
    prefix = verilator.toolchain(print).prefix
    (prefix / damaged).write_text("#!/bin/sh\nexit 1")
    os.utime(prefix / ".finished.hashes", (time.time() + 60,) * 2)
    verilator.toolchain(print).model("top", [], "-O0", print)
    assert (prefix / damaged).read_text().endswith("exit 0")
