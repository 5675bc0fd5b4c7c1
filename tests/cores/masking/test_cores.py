"""The masked cores against their models, and their power traces."""

import json
from dataclasses import replace
from random import Random

import pytest

from litepqc.cores.mceliece.codes import find_set
from litepqc.sage_ref.mceliece import niederreiter
from litepqc.sage_ref.trivium import key_stream
from litepqc.soc.schemes.mceliece.blocks import keys, masked
from litepqc.soc.sim import masked_blocks
from litepqc.sw.host.cli import main
from tests.testbench import answer, assert_right

TOY = "m=6,t=4,n=56"
slow = pytest.mark.slow


def test_the_model_of_trivium_has_the_published_stream_of_a_key_of_zeros():
    assert key_stream(0, 0, 128).to_bytes(16, "little").hex() == "fbe0bf265859051b517a2e4e239fc97f"


@pytest.mark.parametrize(
    "block",
    [
        masked.multiplier(find_set(TOY).code.field),
        masked_blocks.mask_generator(),
        masked_blocks.shake256(),
    ],
    ids=["multiplier", "generator", "hash"],
)
def test_a_shared_core(block):
    assert_right(block, trials=len(block.rare) + 1)


@pytest.mark.parametrize(
    ("name", "lanes"),
    [
        (TOY, 4),
        *(pytest.param(*each, marks=slow) for each in [(TOY, 16), ("m=7,t=9,n=117", 4)]),
        pytest.param("m=12,t=64,n=3488", 16, marks=slow),
    ],
)
def test_the_decoder(name, lanes):
    block = masked.decoder(find_set(name).code, lanes)
    simulator = "amaranth" if name == TOY else "verilator"
    if lanes == 16 and name != TOY:  # Its other rare cases take minutes to draw.
        block = replace(block, rare={"random bytes": block.rare["random bytes"]})
    assert_right(block, trials=len(block.rare) + 1, simulator=simulator)


def test_the_decoder_accepts_just_what_the_standard_does_without_encrypting_again():
    code, accepted = find_set(TOY).code, 0
    block = masked.decoder(code, 4)
    for case in block.rare:
        given, ours = keys.decodings(code)[1][case](Random(0)), answer(block, case)
        ciphertext = bytes(given["i"][: code.syndrome_bytes])
        error = niederreiter.decode(code, given["goppa"][::-1], given["ordering"], ciphertext)
        assert ours["verdict"] == [error is not None], case
        assert error is None or error == [k for k, bit in enumerate(ours["o"]) if bit]
        accepted += error is not None
    assert 0 < accepted < len(block.rare)


def leaking(capsys, name, *options):
    """The cycles that leak, in all but the stage that reads an unmasked key."""
    line = f"leakage {name} --params {TOY} --traces 4000 --json"
    assert main([*line.split(), *options]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["control_max_t"] < report["threshold"]
    if name != "masked_decoder":
        return report["leaking_cycles"]
    return sum(report["stages"][k]["leaking_cycles"] for k in ("syndromes", "locator", "roots"))


@slow
@pytest.mark.parametrize("name", ["masked_multiplier", "masked_shake256", "masked_decoder"])
def test_a_core_leaks_only_without_its_masks(capsys, name):
    assert leaking(capsys, name) == 0 < leaking(capsys, name, "--zero-masks")
