"""Whole exchanges in Amaranth's simulator. tests/trust has the engine's other promises."""

from dataclasses import replace
from random import Random

import pytest

from litepqc.cores.frodo.contract import time_limits
from litepqc.cores.frodo.interface import Operation
from litepqc.cores.frodo.params import ParameterSet
from litepqc.cores.frodo.sim.engine import EngineUser
from litepqc.sage_ref.frodo import kem
from tests import testbench, vectors
from tests.cores.frodo.toys import LATTICES, PROFILES

slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("size", "aes", "ephemeral", "tile", "port_width", "masked"),
    [
        pytest.param(640, True, True, "1x2", 16, True, marks=slow),
        (976, False, False, "2x2", 128, False),
        pytest.param(640, False, False, "4x4", 32, False, marks=slow),
        pytest.param(640, False, True, "1x1", 512, True, marks=slow),
        pytest.param(976, True, True, "4x4", 64, True, marks=slow),
        pytest.param(1344, True, False, "1x4", 16, False, marks=slow),
        pytest.param(1344, False, True, "2x4", 256, True, marks=slow),
    ],
)
def test_an_exchange_and_a_rejection(size, aes, ephemeral, tile, port_width, masked):
    params, rng = ParameterSet(replace(LATTICES[size], aes=aes), ephemeral), Random(0)
    profile = replace(PROFILES[tile], port_width=port_width, masked=masked)
    seed, random = rng.randbytes(params.seed_bytes), rng.randbytes(params.random_bytes)
    keys, user = kem.keygen(params, seed), EngineUser(params, profile, stall=0.2)
    sent = kem.encapsulate(params, keys.public_key, random)
    forged = vectors.flipped(sent.ciphertext, [(1, 2)])

    async def script():
        await user.command(Operation.STIR, bytes(32))
        assert await user.keygen(seed) == keys
        assert await user.encapsulate(keys.public_key, random) == sent
        assert await user.decapsulate(sent.ciphertext) == sent.shared_secret
        await user.load(keys.secret_key)
        assert await user.decapsulate(forged) == kem.decapsulate(params, keys.secret_key, forged)

    user.run(script, vcd=testbench.waveform, limit=50_000)
    limits = time_limits(user.engine.memory_map)
    assert all(2 * cycles < limits[operation] for operation, cycles in user.cycles.items())
