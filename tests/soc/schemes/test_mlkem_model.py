"""The answers for ML-KEM's testbenches and self-test, against the model in Sage."""

from random import Random

import pytest

from litepqc.cores.mlkem.params import PARAMETER_SETS, TOY_SETS, Q
from litepqc.sage_ref.mlkem import kem, packing
from litepqc.soc.schemes.mlkem import plain_model
from litepqc.soc.schemes.mlkem.self_test import DIGESTS
from tests.soc.schemes.answers import self_test_digest

SETS = TOY_SETS | PARAMETER_SETS


@pytest.mark.parametrize("params", SETS.values(), ids=SETS)
def test_an_exchange_and_a_rejection(params):
    seed, random, forged = map(Random(0).randbytes, (64, 32, params.ciphertext_bytes))
    keys = kem.keygen(params, seed)
    sent = kem.encapsulate(params, keys.public_key, random)
    assert plain_model.exchange(params, seed, random) == (*keys, *sent)
    rejected = kem.decapsulate(params, keys.secret_key, forged)
    assert plain_model.rejection(keys.secret_key, forged) == rejected
    assert DIGESTS[params.name] == self_test_digest(kem, params)


def test_every_number_is_compressed_and_decompressed():
    for bits in (1, 4, 5, 10, 11):
        assert plain_model.compress(range(Q), bits) == packing.compress(range(Q), bits)
        every = range(2**bits)
        assert plain_model.decompress(every, bits) == packing.decompress(every, bits)
