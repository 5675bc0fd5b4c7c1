"""Many random keys, against the Sage model."""

import random

import pytest

from litepqc.cores.mceliece.interface import MemoryMap, Operation
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import FAST
from litepqc.sage_ref.mceliece import kem
from tests.rigs import engine
from tests.trust import cases, designs
from tests.trust.subjects import mceliece


def start(memory):
    return engine.EngineRig(engine.build(memory, designs.verilog(memory), marked=False), memory)


def round_trip(rig, params, rng):
    """A new key, a valid ciphertext, and one that is a bit or an error away from valid."""
    code, seed = params.code, rng.randbytes(32)
    pair = kem.keygen(params, seed)
    assert rig.keygen(params, seed) == pair
    if rng.random() < 0.5:
        rig.command(Operation.ZEROIZE)
        rig.command(Operation.LOAD_KEY, pair.secret_key)
    random_bytes = rng.randbytes(min(48 * code.draw_bytes, 2**16 - 1))
    sent = kem.encap(params, pair.public_key, random_bytes)
    assert rig.encap(params, random_bytes) == sent
    assert rig.decap(params, sent.ciphertext) == sent.shared_secret

    error = rng.sample(range(code.n), code.t + rng.choice((-1, 1)))
    miscounted = (
        cases.syndrome(code, pair.public_key, error) + sent.ciphertext[code.syndrome_bytes :]
    )
    forged = rng.choice([miscounted, cases.flip(sent.ciphertext, rng.randrange(code.mt))])
    assert rig.decap(params, forged) == kem.decap(params, pair.secret_key, forged)


@pytest.mark.parametrize("defect", ["a wrong result", "a wrong rejection"])
def test_a_defect_breaks_a_round_trip(defect):
    with mceliece.start(mceliece.DESIGNS["narrow"], defect) as rig, pytest.raises(AssertionError):
        round_trip(rig, cases.form(rig.code), random.Random(0))


@pytest.mark.slow
@pytest.mark.parametrize("name", mceliece.DESIGNS)
def test_five_thousand_toy_keys(name):
    rng, memory = random.Random(name), mceliece.DESIGNS[name]
    with start(memory) as rig:
        for _ in range(5000):
            round_trip(rig, cases.form(memory.code, rng.choice(("", "f", "pc", "pcf"))), rng)


@pytest.mark.slow
def test_two_hundred_keys_of_full_size():
    rng, params = random.Random(0), PARAMETER_SETS["mceliece348864f"]
    with start(MemoryMap(params.code, FAST)) as rig:
        for _ in range(200):
            round_trip(rig, params, rng)
