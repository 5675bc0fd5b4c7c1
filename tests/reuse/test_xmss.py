"""XMSS in other flows and SoCs: its Verilog, its C driver, a bridge, and the example of a boot."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from amaranth.sim import Simulator

from litepqc.cores.build import Build
from litepqc.cores.xmss.params import PARAMETER_SETS, TOY_SETS
from litepqc.cores.xmss.profiles import Profile
from litepqc.sage_ref.xmss import signatures
from litepqc.soc.schemes.xmss.one_leaf_key import one_leaf
from litepqc.sw.host import Device
from litepqc.sw.host.cli import main
from litepqc.sw.host.schemes.xmss.signing_key import SigningKey
from tests.programs import verilator
from tests.reuse import test_stock_soc as stock
from tests.reuse.stock import StockSimulator
from tests.reuse.test_bridge import served
from tests.reuse.test_frodo import export, simulate
from tests.reuse.test_stock_soc import _the_compiler_that_targets_get  # noqa: F401 - a fixture
from tests.sw.lines import PATIENCE

TOY, SEED, PROFILE = TOY_SETS["XMSSMT-SHA2_4/2_256"], bytes(range(96)), Profile("toy", 7, 32)
EXAMPLE = stock.EXAMPLES / "secure_boot.py"


@pytest.mark.parametrize("core", ["sha256", "chain", pytest.param("leaf", marks=pytest.mark.slow)])
def test_each_block_runs_alone_and_passes_its_testbench(tmp_path, core):
    assert main(["core", core, "--params", TOY.name, "--profile", "small"]) == 0
    assert "PASS" in simulate(export(tmp_path, TOY.name, f"--core {core}"), tmp_path)


@pytest.mark.slow
def test_the_engine_runs_alone():
    assert main(["core", "engine", "--params", "XMSS-SHA2_2_256", "--profile", "small"]) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("params", "options"),
    [(TOY.name, "--bus wishbone"), ("XMSS-SHA2_20_256", "--operations verify")],
)
def test_an_engine_passes_its_testbench(tmp_path, params, options):
    module = export(tmp_path, params, options)
    assert "PASS" in verilator([f"{module}_tb.v", f"{module}.v"], f"{module}_tb", tmp_path)


@pytest.mark.slow
def test_a_program_signs_and_verifies_through_the_driver(tmp_path):
    soc = StockSimulator(TOY, PROFILE, tmp_path)
    screen = stock.run_program(soc, Path(__file__).with_name("signer.c"))
    message = bytes(k % 256 for k in range(2**15 + 5))
    assert f"pk = {signatures.public_key(TOY, SEED).hex()}\n" in screen
    assert f"= {signatures.sign(TOY, SEED, 6, message).hex()}\nthe verdicts agree" in screen


@pytest.mark.slow
def test_it_serves_behind_a_bridge(tmp_path):
    with served(tmp_path, Build(TOY, PROFILE)) as server:
        with Device.remote(*server, timeout=PATIENCE) as device:
            keys = device.keygen(TOY, SEED)
            (key := tmp_path / "key").write_bytes(keys.secret_key)
            for index in (4, 5):
                signature = device.sign(key, b"text", skip_to=index).signature
                assert signature == signatures.sign(TOY, SEED, index, b"text")
            assert device.verify(keys.public_key, b"text", signature)
            assert not device.verify(keys.public_key, b"other", signature)

            with device._session(TOY) as client:  # As a signer that is killed leaves it.
                client.load_key(TOY, SigningKey.decode(key.read_bytes()).secret)
            device._link._bridge.close()
        with Device.remote(*server, timeout=PATIENCE) as device:
            assert not device.key_state(TOY).kept
            assert device.keygen_kept(TOY, SEED).skipped == 6
        with Device.remote(*server, timeout=PATIENCE) as device:
            assert not device.verify(signatures.public_key(TOY, bytes(96)), b"text", signature)
            assert device.sign_kept(b"").index == 6
            device.zeroize(TOY)
            assert device.sign(key, b"").index == 7

            with device._session(TOY) as client:  # Killed before it has looked at the record.
                client.keygen(TOY, SEED)
            device._link._bridge.close()
        with Device.remote(*server, timeout=PATIENCE) as device:
            assert not device.key_state(TOY).kept


def boot(design, flash, address):
    """The verdict and the image, with a chip that is in deep power-down until it is woken."""
    image, simulator, result = bytearray(), Simulator(design), []

    async def chip(ctx):
        asleep, bits, was_high = True, [], False
        async for _, _, cs_n, sck, copi in ctx.tick().sample(design.cs_n, design.sck, design.copi):
            if cs_n:
                asleep, bits = asleep and bits != [1, 0, 1, 0, 1, 0, 1, 1], []
            elif sck and not was_high:
                bits.append(copi)
                start, given = (
                    int("".join(map(str, bits[:32])), 2) - (3 << 24) - address,
                    len(bits) - 32,
                )
                if not asleep and given >= 0 and start == 0 and given < 8 * len(flash):
                    ctx.set(design.cipo, flash[given // 8] >> 7 - given % 8 & 1)
            was_high = sck

    async def user(ctx):
        async for _, _, strobe, byte, done, valid in ctx.tick().sample(
            design.strobe, design.image, design.done, design.valid
        ):
            image.extend([byte] * strobe)
            if done:
                return result.append(valid)

    simulator.add_clock(1 / 24e6)
    simulator.add_testbench(chip, background=True)
    simulator.add_testbench(user)
    simulator.run()
    return result[0], bytes(image)


@pytest.mark.slow
@pytest.mark.parametrize("is_altered", [False, True])
def test_the_example_boots_only_the_image_that_was_signed(is_altered):
    example, params = runpy.run_path(EXAMPLE), TOY_SETS["XMSS-SHA2_2_256"]
    signed = bytes(range(100))
    image, signature = (
        signed[:-1] + b"!" if is_altered else signed,
        signatures.sign(params, SEED, 1, signed),
    )
    design = example["SecureBoot"](params, signatures.public_key(params, SEED))
    flash = example["pack"](params, image, signature) + bytes(2)
    assert boot(design, flash, example["ADDRESS"]) == (not is_altered, image)


@pytest.mark.slow
def test_the_example_meets_24_mhz_on_an_up5k(tmp_path):
    (tmp_path / "pk").write_bytes(one_leaf(PARAMETER_SETS["XMSS-SHA2_10_256"]).public_key)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, EXAMPLE, "build", "pk"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    [clock] = json.loads((tmp_path / "build/boot/report.json").read_text())["fmax"].values()
    assert clock["achieved"] >= clock["constraint"] >= 24
