"""The model of ML-KEM, against the reference implementation's outputs and two libraries."""

from hashlib import sha256
from importlib import import_module
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem

from litepqc.cores.mlkem.params import PARAMETER_SETS, Q
from litepqc.sage_ref.mlkem import kem
from tests import vectors

each_set = pytest.mark.parametrize("params", PARAMETER_SETS.values(), ids=PARAMETER_SETS)


@each_set
def test_the_records_and_the_altered_ciphertexts(params):
    found, made = vectors.load(params.name), []
    for record in found["records"]:
        keys = kem.keygen(params, bytes.fromhex(record["seed"]))
        sent = kem.encapsulate(params, keys.public_key, bytes.fromhex(record["encap_random"]))
        digests = [sha256(octets).hexdigest() for octets in (*keys, sent.ciphertext)]
        assert digests == [record[f"{part}_sha256"] for part in ("pk", "sk", "ct")]
        assert sent.shared_secret.hex() == record["ss"]
        made.append((keys.secret_key, sent.ciphertext))
    for case in found["decaps"]:
        secret_key, ciphertext = made[case["record"]]
        altered = vectors.flipped(ciphertext, case["flip"])
        assert kem.decapsulate(params, secret_key, altered).hex() == case["ss"]


@each_set
def test_ciphertexts_cross_both_ways_with_pqcrypto(params):
    theirs = import_module(f"pqcrypto.kem.{params.name.lower().replace('-', '_')}")
    keys = kem.keygen(params, Random(0).randbytes(params.seed_bytes))
    ciphertext, secret = theirs.encaps(keys.public_key)
    assert kem.decapsulate(params, keys.secret_key, ciphertext) == secret
    sent = kem.encapsulate(params, keys.public_key, bytes(32))
    assert theirs.decaps(keys.secret_key, sent.ciphertext) == sent.shared_secret


def test_a_seed_gives_the_key_and_the_rejection_that_cryptography_does():
    params, seed = PARAMETER_SETS["ML-KEM-768"], bytes(range(64))
    keys, theirs = kem.keygen(params, seed), mlkem.MLKEM768PrivateKey.from_seed_bytes(seed)
    assert keys.public_key == theirs.public_key().public_bytes_raw()
    forged = Random(0).randbytes(params.ciphertext_bytes)
    assert kem.decapsulate(params, keys.secret_key, forged) == theirs.decapsulate(forged)


def test_the_standards_checks_of_both_keys():
    params = PARAMETER_SETS["ML-KEM-512"]
    public_key, secret_key = kem.keygen(params, bytes(64))
    kem.encapsulate(params, (Q - 1).to_bytes(3, "little") + public_key[3:], bytes(32))
    with pytest.raises(ValueError, match="not below 3329"):
        kem.encapsulate(params, Q.to_bytes(3, "little") + public_key[3:], bytes(32))
    with pytest.raises(ValueError, match="must have 800 bytes, not 799"):
        kem.encapsulate(params, public_key[1:], bytes(32))
    damaged = vectors.flipped(secret_key, [(params.secret_key_fields["hash"].start, 1)])
    with pytest.raises(ValueError, match="wrong hash"):
        kem.decapsulate(params, damaged, bytes(params.ciphertext_bytes))
