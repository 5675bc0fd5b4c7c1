"""The ECPIX-5's sources, and what is predicted for it."""

import re
import sys
from dataclasses import replace

import pytest

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.interface import Operation
from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.soc.fpga import bitstream
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.schemes.mceliece.exploration import explore

BOARD, TOY = BOARDS["ecpix5-85f"], find_set("m=6,t=4,n=56f")


def rates(verilog):
    """That of each PLL's first output, from its dividers and the oscillator of 100 MHz."""
    for text in re.findall(r"(?s)\nEHXPLLL #\((.*?)\) EHXPLLL", verilog):
        dividers = {k: int(x) for k, x in re.findall(r"\.CLK(\w+)_DIV +\(\d+'d(\d+)", text)}
        feedback = dividers[re.search(r'"INT_(\w+)"', text)[1]] * dividers["FB"]
        yield 100e6 / dividers["I"] * feedback / dividers["OP"]


def test_it_has_the_stock_clocks_and_one_for_the_engine_and_litexs_levelling(tmp_path):
    bitstream.generate(BOARD, [Build(TOY, SMALL)], tmp_path, 92_500_000)
    verilog = (tmp_path / "litepqc.v").read_text()
    assert sorted(rates(verilog)) == [92.5e6, 150e6]
    assert re.search(r"\.STOP +\((\w+)\)", verilog)[1] in re.findall(r"assign (\w+) =", verilog)
    assert f"'d{int(3_000_000 / 75e6 * 2**32)}" in verilog
    assert b"failed its read levelling" in (tmp_path / "firmware.elf").read_bytes()


def test_a_package_that_its_target_lacks_is_named(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "litex_boards.targets.lambdaconcept_ecpix5", raising=False)
    monkeypatch.setitem(sys.modules, "liteeth.phy.ecp5rgmii", None)
    with pytest.raises(BuildError, match=r"needs the Python package liteeth.*`fpga` extra"):
        bitstream.generate(BOARD, [Build(TOY, SMALL)], tmp_path, 75_000_000)


def test_its_memory_gives_a_burst_of_eight_in_every_second_cycle():
    assert (BOARD.port_width, BOARD.word_hz) == (128, 37_500_000)
    assert {board.word_hz for board in BOARDS.values() if not board.has_ddr3} == {50_000_000}
    with pytest.raises(BuildError, match="has only the rate 1:2"):
        BOARD.with_sdram_rate("1:1")


def test_exploring_counts_that_rate_and_the_larger_soc():
    with_sdr = replace(BOARD, has_ddr3=False, sdram_width=64)
    code, only = CODES["mceliece348864"], (Operation.ENCAP,)
    ours, other = (explore(each, code, "area", only).frontier[0] for each in (BOARD, with_sdr))
    assert (ours.profile, ours.clock_hz) == (other.profile, 75_000_000)
    assert ours.size == other.size + BOARD.extra_size
    assert ours.cycles.encap > 1.5 * other.cycles.encap
