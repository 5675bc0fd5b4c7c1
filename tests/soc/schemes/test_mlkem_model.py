"""The plain model of ML-KEM, against the one in Sage."""

from hashlib import shake_256
from random import Random

import pytest

from litepqc.cores.mlkem.params import PARAMETER_SETS, TOY_SETS, N, Q
from litepqc.sage_ref.mlkem import kem, packing, ring, sampler
from litepqc.soc.schemes.mlkem import plain_model

SETS = TOY_SETS | PARAMETER_SETS


@pytest.mark.parametrize("params", SETS.values(), ids=SETS)
def test_an_exchange_and_a_rejection(params):
    seed, random, forged = map(Random(0).randbytes, (64, 32, params.ciphertext_bytes))
    keys = kem.keygen(params, seed)
    sent = kem.encapsulate(params, keys.public_key, random)
    assert plain_model.exchange(params, seed, random) == (*keys, *sent)
    rejected = kem.decapsulate(params, keys.secret_key, forged)
    assert plain_model.rejection(keys.secret_key, forged) == rejected


def test_the_steps():
    a, b = (Random(k).choices(range(Q), k=N) for k in range(2))
    assert plain_model.transform(a) == ring.transform(ring.RING(a))
    assert plain_model.inverse_transform(a) == ring.coefficients(ring.from_transform(a))
    product = ring.from_transform(a) * ring.from_transform(b)
    assert plain_model.product(a, b) == ring.transform(product)
    for largest in (2, 3):
        stream = shake_256(bytes(33)).digest(64 * largest)
        assert plain_model.noise(stream, largest) == sampler.noise(bytes(32), 0, largest)
    for bits in (1, 4, 5, 10, 11):
        assert plain_model.compress(range(Q), bits) == packing.compress(range(Q), bits)
        every = range(2**bits)
        assert plain_model.decompress(every, bits) == packing.decompress(every, bits)
