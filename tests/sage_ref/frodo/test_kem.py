"""The model of FrodoKEM, against the reference implementation's outputs."""

from hashlib import sha256

import pytest

from litepqc.cores.frodo.params import PARAMETER_SETS, TOY_SETS
from litepqc.sage_ref.frodo import kem
from tests import vectors

QUICK = ("FrodoKEM-640-SHAKE", "eFrodoKEM-640-AES")
NAMES = [n if n in QUICK else pytest.param(n, marks=pytest.mark.slow) for n in PARAMETER_SETS]


@pytest.mark.parametrize("name", NAMES)
def test_a_record_and_an_altered_ciphertext(name):
    params, found = PARAMETER_SETS[name], vectors.load(name)
    case = next(case for case in found["decaps"] if case["flip"])
    record = found["records"][case["record"]]
    keys = kem.keygen(params, bytes.fromhex(record["seed"]))
    sent = kem.encapsulate(params, keys.public_key, bytes.fromhex(record["encap_random"]))
    digests = [sha256(octets).hexdigest() for octets in (*keys, sent.ciphertext)]
    assert digests == [record[f"{part}_sha256"] for part in ("pk", "sk", "ct")]
    assert sent.shared_secret.hex() == record["ss"]
    altered = vectors.flipped(sent.ciphertext, case["flip"])
    assert kem.decapsulate(params, keys.secret_key, altered).hex() == case["ss"]


@pytest.mark.parametrize("params", TOY_SETS.values(), ids=TOY_SETS)
def test_a_toy_exchange_has_the_sizes_of_its_set(params):
    keys = kem.keygen(params, bytes(range(params.seed_bytes)))
    sent = kem.encapsulate(params, keys.public_key, bytes(range(params.random_bytes)))
    assert kem.decapsulate(params, keys.secret_key, sent.ciphertext) == sent.shared_secret
    sizes = params.public_key_bytes, params.secret_key_bytes, params.ciphertext_bytes
    assert tuple(map(len, (*keys, sent.ciphertext))) == sizes
    with pytest.raises(ValueError, match="bytes, not"):
        kem.decapsulate(params, keys.secret_key, sent.ciphertext[1:])
