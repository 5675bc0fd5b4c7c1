"""qTESLA in other flows and SoCs: its Verilog, and its C driver."""

from pathlib import Path

import pytest

from litepqc.cores.qtesla.params import TOY
from litepqc.cores.qtesla.profiles import SMALL
from litepqc.sage_ref.qtesla.signatures import Model
from litepqc.soc.schemes.qtesla.lab import LAB
from tests.programs import verilator
from tests.reuse import test_stock_soc as stock
from tests.reuse.stock import StockSimulator
from tests.reuse.test_frodo import export, simulate
from tests.reuse.test_stock_soc import _the_compiler_that_targets_get  # noqa: F401 - a fixture

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("core", LAB.exported)
def test_a_block_passes_its_testbench(tmp_path, core):
    assert "PASS" in simulate(export(tmp_path, TOY.name, f"--core {core}"), tmp_path)


@pytest.mark.parametrize("options", ["--bus wishbone", "--operations verify"])
def test_an_engine_passes_its_testbench(tmp_path, options):
    module = export(tmp_path, TOY.name, options)
    assert "PASS" in verilator([f"{module}_tb.v", f"{module}.v"], f"{module}_tb", tmp_path)


def test_a_program_signs_and_verifies_through_the_driver(tmp_path):
    soc, model = StockSimulator(TOY, SMALL, tmp_path), Model(TOY, sage=False)
    screen = stock.run_program(soc, Path(__file__).with_name("drawing_signer.c"))
    message = bytes(k % 256 for k in range(4096 + 5))
    signature = model.sign(model.keygen(bytes(32)).secret_key, message, bytes(32)).signature
    assert f"{signature.hex()}\nthe verdicts agree" in screen
