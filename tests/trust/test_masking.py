"""Power traces of a whole hardened decapsulation, and of designs that are broken on purpose."""

import json
from random import Random

import pytest
from amaranth import Const

from litepqc.cores.masking import gates
from litepqc.cores.masking.shares import Masks
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.masked.array import Work
from litepqc.cores.mceliece.masked.decoder import MaskedDecoder
from litepqc.soc.schemes.mceliece import plain_model
from litepqc.sw.host.cli import main
from litepqc.sw.host.lab import block_of

TOY = "m=5,t=3,n=32pc"
slow = pytest.mark.slow


@pytest.fixture
def leaks(capsys):
    def leaks(options="", name="decap", traces=4_096):
        line = f"leakage {name} --params {TOY} --profile hardened --traces {traces} --json"
        assert main([*line.split(), *options.split()]) == 0
        return json.loads(capsys.readouterr().out)["leaking_cycles"] > 0

    return leaks


@pytest.mark.parametrize(
    "name", ["decap", *(pytest.param(f"decap_{k}", marks=slow) for k in ("verdict", "error"))]
)
def test_it_leaks_only_without_its_masks(leaks, name):
    assert [leaks("", name), leaks("--zero-masks", name)] == [False, True]


@slow
def test_it_leaks_at_the_second_order(leaks):
    assert leaks("--order 2", traces=16_384)


def no_refresh(patch):
    do = MaskedDecoder._do

    def but_refresh(decoder, work, **fields):
        do(decoder, Work.NOTHING if work is Work.REFRESH else work, **fields)

    patch.setattr(MaskedDecoder, "_do", but_refresh)


def no_fresh_bits(patch):
    """In the tests for zero, the choices and the counters. The key is still shared anew."""
    gate = gates.gate
    patch.setattr(gates, "gate", lambda m, _, *operands: gate(m, Masks(Const(0, 99)), *operands))


@slow
@pytest.mark.parametrize("defect", [no_refresh, no_fresh_bits])
def test_it_leaks_with(leaks, monkeypatch, defect):
    defect(monkeypatch)
    assert leaks()


def errors(name):
    """Those that the fixed key and some others find in the ciphertext."""
    block, code = block_of(name, TOY, "fast"), find_set(TOY).code
    drawn = [block.fixed(Random(0)), *(block.inputs(Random(k)) for k in range(30))]
    return [plain_model.error_of(code, each["secret"], each["public"]) for each in drawn]


def test_the_other_keys_all_reject_for_the_verdict_and_all_decode_for_the_error():
    fixed, *others = errors("decap_verdict")
    assert fixed
    assert not any(others)
    assert len({tuple(error) for error in errors("decap_error")}) > 25
