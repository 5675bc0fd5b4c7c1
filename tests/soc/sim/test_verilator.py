import pytest
import rattler

from litepqc.soc.errors import BuildError
from litepqc.soc.sim import verilator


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
