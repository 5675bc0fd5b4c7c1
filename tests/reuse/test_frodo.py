"""FrodoKEM in other flows and SoCs: its Verilog, and the C interface."""

import re
from dataclasses import replace

import pytest
from litex.soc.integration.builder import Builder

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.cores.frodo.params import TOY_SETS
from litepqc.cores.frodo.profiles import SMALL
from litepqc.cores.mceliece import profiles as mceliece
from litepqc.sage_ref.frodo import kem
from litepqc.soc.schemes.frodo.lab import LAB
from litepqc.sw.host.cli import main
from tests.programs import icarus
from tests.reuse import test_stock_soc as stock
from tests.reuse.stock import StockSimulator, StockSoc
from tests.reuse.test_stock_soc import _the_compiler_that_targets_get  # noqa: F401 - a fixture

TOY = TOY_SETS["FrodoKEM-32-SHAKE"]


def export(folder, params, options):
    line = ["verilog", "--params", params, "--profile", "small", "--output", str(folder)]
    assert main([*line, *options.split()]) == 0
    [bench] = folder.glob("*_tb.v")
    return bench.name.removesuffix("_tb.v")


def simulate(module, folder):
    return icarus([f"{module}_tb.v", f"{module}.v"], folder)


def test_the_testbench_passes_and_fails_on_a_wrong_answer(tmp_path):
    module = export(tmp_path, f"e{TOY.name}", "--bus wishbone --operations encap")
    assert module == "frodo_wishbone"
    assert "`frodo_command`" in (tmp_path / f"{module}.md").read_text()
    assert "PASS" in simulate(module, tmp_path)
    image = tmp_path / f"{module}.hex"
    text = image.read_text().rstrip()
    image.write_text(f"{text[:-1]}{int(text[-1], 16) ^ 1:x}\n")
    with pytest.raises(BuildError, match=r"FAIL .* wrong encapsulation"):
        simulate(module, tmp_path)


@pytest.mark.parametrize("core", LAB.exported)
def test_each_block_passes_its_testbench_and_is_listed(tmp_path, core):
    assert "PASS" in simulate(export(tmp_path, TOY.name, f"--core {core}"), tmp_path)
    assert f"`{core}`" in (stock.EXAMPLES.parent / "docs/reference/verilog.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("params", "options"),
    [
        (TOY.name, ""),
        (TOY.name, "--bus axi --operations keygen"),
        ("eFrodoKEM-32-AES", "--bus axi4"),
        (TOY.name, "--operations decap --profile MASKED"),
    ],
)
def test_other_engines_pass_theirs(tmp_path, params, options):
    (masked := tmp_path / "masked.toml").write_text('base = "small"\nmasked = true')
    module = export(tmp_path, params, options.replace("MASKED", str(masked)))
    assert "PASS" in simulate(module, tmp_path)


def test_the_firmware_builds_for_a_stock_soc_with_frodo_alone(tmp_path):
    Builder(StockSoc(TOY, SMALL), str(tmp_path), compile_software=False).build()
    assert stock.make_firmware(tmp_path, tmp_path / "image") == 0
    image = (tmp_path / "image").read_bytes()
    assert TOY.name.encode() in image
    assert b"mceliece" not in image


@pytest.mark.slow
def test_a_program_gets_either_scheme_from_a_soc_that_has_both(tmp_path):
    beside = (Build(TOY, replace(SMALL, masked=True)),)
    both = StockSimulator(stock.TOY, mceliece.SMALL, tmp_path / "soc", beside)
    example = stock.EXAMPLES / "kem/main.c"
    assert f"{stock.TOY.name}: the secrets agree" in stock.run_program(both, example)

    own = tmp_path / "own.c"
    own.write_text(f"#define CRYPTO_FRODO\n{example.read_text()}{stock.OWN_RANDOMBYTES}")
    screen, state = stock.run_program(both, own), 0
    count = TOY.seed_bytes + TOY.random_bytes
    random = bytes((state := (69069 * state + 1) % 2**32) >> 24 for _ in range(count))
    public_key = kem.keygen(TOY, random[: TOY.seed_bytes]).public_key
    sent = kem.encapsulate(TOY, public_key, random[TOY.seed_bytes :])
    assert f"ct = {sent.ciphertext.hex()}\nss = {sent.shared_secret.hex()}\n" in screen
    assert f"{TOY.name}: the secrets agree" in screen


@pytest.mark.slow
def test_the_example_needs_no_change_for_a_soc_with_frodo_alone(tmp_path):
    alone = StockSimulator(TOY, SMALL, tmp_path)
    screen = stock.run_program(alone, stock.EXAMPLES / "kem/main.c")
    assert re.search(rf"ss = \w{{32}}\n{TOY.name}: the secrets agree", screen)
