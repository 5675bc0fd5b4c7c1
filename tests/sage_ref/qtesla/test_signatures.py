from dataclasses import replace
from hashlib import sha256
from random import Random

import pytest

from litepqc.cores.qtesla.params import PARAMETER_SETS, TOY, gauss_thresholds
from litepqc.sage_ref import shake
from litepqc.sage_ref.cshake import cshake
from litepqc.sage_ref.qtesla.packing import pack
from litepqc.sage_ref.qtesla.signatures import Model
from tests import vectors
from tests.vectors import flipped

each_set = pytest.mark.parametrize("params", PARAMETER_SETS.values(), ids=PARAMETER_SETS)


def digest(octets):
    return sha256(octets).hexdigest()


@pytest.mark.parametrize("keccak", [(), (shake.keccak,)], ids=["quick", "by the standard"])
def test_cshake_gives_nists_first_sample(keccak):
    found = cshake(168, bytes(range(4)), b"Email Signature", 32, *keccak)
    assert found.hex() == "c1c36925b6409a04f1b504fcbca9d82b4017277cb5ed2b2065fc1d3814d5aaf5"


@each_set
def test_the_thresholds_are_the_references(params):
    known = vectors.load(params.name)["gauss_table_sha256"]
    assert digest(pack(gauss_thresholds(params), 128)) == known


@pytest.mark.parametrize("sage", [True, False])
def test_the_toy_gives_its_known_answer_and_refuses_any_change(sage):
    model = Model(TOY, sage=sage)
    public_key, secret_key, draws = model.keygen(bytes(range(32)))
    signature, attempts, _ = model.sign(secret_key, b"abc", bytes(32))
    assert (draws, attempts) == (6, 4)
    assert digest(public_key + secret_key + signature).startswith("c67a66662c3f01e1")
    assert model.verify(public_key, b"abc", signature)
    assert not model.verify(public_key, b"abd", signature)
    for wrong in (signature[:-1], *(flipped(signature, [(k, 1)]) for k in (0, -1))):
        assert not model.verify(public_key, b"abc", wrong)


def test_signing_gives_up_before_its_attempts_repeat():
    secret_key = Model(TOY, sage=False).keygen(bytes(32)).secret_key
    with pytest.raises(ValueError, match="256 attempts"):
        Model(replace(TOY, bound=2**13), sage=False).sign(secret_key, b"", Random(0).randbytes(32))


@pytest.mark.slow
@pytest.mark.parametrize("sage", [True, False])
@each_set
def test_every_record_of_the_reference(params, sage):
    """Sage takes minutes for these, so it makes only the first key and its first signature."""
    model, end = Model(params, sage=sage), 1 if sage else None
    for record in vectors.load(params.name)["records"][:end]:
        public_key, secret_key, draws = model.keygen(bytes.fromhex(record["seed"]))
        assert digest(public_key) == record["pk_sha256"]
        assert (digest(secret_key), draws) == (record["sk_sha256"], record["draws"])
        for case in record["signatures"][:end]:
            message = bytes.fromhex(case["message"])
            signature, attempts, _ = model.sign(secret_key, message, bytes.fromhex(case["random"]))
            assert (digest(signature), attempts) == (case["signature_sha256"], case["attempts"])
            assert model.verify(public_key, message, signature)
        for case in record["invalid"]:
            message, signature = (bytes.fromhex(case[name]) for name in ("message", "signature"))
            assert not model.verify(public_key, message, signature)
