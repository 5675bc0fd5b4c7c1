"""The engine, the driver and the firmware in stock LiteX SoCs."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from litex.soc.integration.builder import Builder

from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.toolchain import bios
from litepqc.soc.toolchain.cache import silent
from litepqc.soc.toolchain.firmware import DRIVER
from litepqc.sw.host.cli import main
from litepqc.sw.host.device import Device
from tests.programs import yosys
from tests.reuse.stock import StockSimulator, StockSoc, target_and_memory
from tests.sw.lines import PROMPT, in_terminal, litex_term

EXAMPLES = Path(__file__).parents[2] / "examples"
TOY = find_set("m=7,t=5,n=104f")
OWN_RANDOMBYTES = """
int randombytes(uint8_t *bytes, size_t length)
{
    static uint32_t state;
    while (length--)
        *bytes++ = (state = 69069 * state + 1) >> 24;
    return 0;
}
"""


@pytest.fixture(scope="module", autouse=True)
def _the_compiler_that_targets_get():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in bios.environment(silent).items():
            patch.setenv(name, value)
        patch.setenv("LITEX_ENV_CC_TRIPLE", bios.TRIPLE)
        yield


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    return StockSimulator(TOY, SMALL, tmp_path_factory.mktemp("stock"))


def make_firmware(soc, image):
    return main(["firmware", "--soc", str(soc), "--output", str(image)])


def test_the_firmware_builds_for_a_stock_soc_that_has_what_it_needs(tmp_path, capsys):
    image = tmp_path / "image"
    assert make_firmware(tmp_path, image) == 1
    assert "is not LiteX's build folder" in capsys.readouterr().err
    Builder(StockSoc(TOY, SMALL), str(tmp_path), compile_software=False).build()
    assert make_firmware(tmp_path, image) == 0
    assert TOY.name.removesuffix("f").encode() in image.read_bytes()

    header = tmp_path / "software/include/generated/csr.h"
    header.write_text(header.read_text().replace("CSR_TIMER0_BASE", "CSR_OTHER_BASE"))
    assert make_firmware(tmp_path, tmp_path / "other") == 1
    assert "the SoC lacks a timer" in capsys.readouterr().err


@pytest.mark.slow
def test_the_bios_boots_the_firmware_which_serves_the_console_and_the_link(stock, tmp_path):
    image = tmp_path / "image"
    assert make_firmware(stock.sources(), image) == 0
    with stock:
        with litex_term(stock.port, "--kernel", image, "--safe") as terminal:
            assert "Liftoff" in terminal.read_until(PROMPT)
            assert TOY.name in terminal.command("info")
        with Device(stock.port, timeout=300) as device:
            keys, expected = device.keygen(TOY, bytes(32)), kem.keygen(TOY, bytes(32))
            assert (keys.public_key, keys.secret_key) == (expected.public_key, expected.secret_key)
            sent = device.encap(keys.public_key)
            assert (
                device.decap(keys.secret_key, sent.ciphertext).shared_secret == sent.shared_secret
            )


@pytest.mark.slow
@pytest.mark.parametrize("target", ["colorlight_i5", "radiona_ulx3s"], ids=["32 bits", "16 bits"])
def test_the_firmware_serves_ethernet_there_too(tmp_path, target):
    _, memory = target_and_memory(target)
    soc = StockSimulator(TOY, SMALL, tmp_path, memory=memory, ethernet=True)
    assert make_firmware(tmp_path, tmp_path / "image") == 0
    with soc:
        with litex_term(soc.port, "--kernel", tmp_path / "image", "--safe") as terminal:
            terminal.read_until(PROMPT)
            assert "ethernet: 127.0.0.1, link up" in terminal.command("info")
        with Device(soc.port, timeout=300) as device:
            keys, expected = device.keygen(TOY, bytes(32)), kem.keygen(TOY, bytes(32))
            assert (keys.public_key, keys.secret_key) == (expected.public_key, expected.secret_key)
            for keys in [*device.key_pairs(TOY, 2)]:
                sent = device.encap(keys.public_key, TOY)
                received = device.decap(keys.secret_key, sent.ciphertext, TOY)
                assert received.shared_secret == sent.shared_secret
            assert device.transport == "ethernet"


def run_program(stock, source):
    soc = stock.sources()
    make = ["make", "-B", "-f", EXAMPLES / "kem/Makefile", f"SOC={soc}", f"DRIVER={DRIVER}"]
    subprocess.run([*make, f"PROGRAM={source}"], check=True)
    with stock, litex_term(stock.port, "--kernel", soc / "kem.bin", "--safe") as terminal:
        return terminal.read_until("agree", "differ", "failed")


@pytest.mark.slow
def test_the_drivers_random_bytes_differ_from_run_to_run(stock):
    screens = [run_program(stock, EXAMPLES / "kem/main.c") for _ in range(2)]
    assert all("the secrets agree" in screen for screen in screens)
    assert len({re.search(r"ss = (\w{64})", screen)[1] for screen in screens}) == 2


@pytest.mark.slow
def test_a_program_with_random_bytes_of_its_own_gets_the_models_answers(stock, tmp_path):
    (tmp_path / "own.c").write_text((EXAMPLES / "kem/main.c").read_text() + OWN_RANDOMBYTES)
    screen = run_program(stock, tmp_path / "own.c")

    state = 0
    random = bytes((state := (69069 * state + 1) % 2**32) >> 24 for _ in range(2000))
    sent = kem.encap(TOY, kem.keygen(TOY, random[:32]).public_key, random[32:])
    assert f"ct = {sent.ciphertext.hex()}\nss = {sent.shared_secret.hex()}\n" in screen
    assert f"{TOY.name}: the secrets agree" in screen


@pytest.mark.slow
def test_the_ecpix5_example_synthesizes(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "ecpix5.py"], cwd=tmp_path, check=True)
    soc = tmp_path / "build" / "ecpix5"
    assert make_firmware(soc, tmp_path / "image") == 0
    yosys("script lambdaconcept_ecpix5.ys; tee -o cells.json stat -json", soc / "gateware")
    cells = json.loads((soc / "gateware/cells.json").read_text())["design"]["num_cells_by_type"]

    assert not [cell for cell in cells if re.match(r"mceliece|\$(?!scopeinfo)", cell)]
    assert {"DQSBUFM", "DP16KD"} <= set(cells)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("verilator"), reason="litex_sim needs verilator on the PATH")
def test_the_example_runs_its_program_in_litex_sim(tmp_path):
    with in_terminal(sys.executable, EXAMPLES / "simulate.py", cwd=tmp_path) as (_, screen):
        assert "the secrets agree" in screen.read_until("secrets agree", "differ", "Traceback")
