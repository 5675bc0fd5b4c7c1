# amaranth: UnusedElaboratable=no
from random import Random

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.hashes.aes import Aes
from litepqc.cores.sim.general import aes
from tests.testbench import Bench

each_length = pytest.mark.parametrize("stages", [1, 2, 5, 10])


def encrypted(key, blocks):
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(blocks)


@each_length
def test_a_block_leaves_as_often_as_the_stages_allow(stages):
    key, blocks = Random(0).randbytes(16), Random(1).randbytes(16 * 30)
    result = aes(key, blocks, stages=stages).run()
    assert result.value == encrypted(key, blocks)
    assert result.cycles <= 30 * 10 // stages + 42


@each_length
def test_one_key_after_another_with_stalls(stages):
    core, rng = Aes(stages), Random(0)
    bench = Bench(core, stall=0.6)
    given, expected = bench.receive(core.o, 24), []

    async def user(ctx):
        for count in (12, 24):
            key, blocks = rng.randbytes(16), rng.randbytes(16 * 12)
            expected.append(encrypted(key, blocks))
            await bench.put(ctx, core.key, int.from_bytes(key, "little"))
            for block in cut(blocks, 16):
                await bench.put(ctx, core.i, block)
            while len(given) < count:
                await ctx.tick()

    bench.add(user)
    bench.run()
    assert joined(given, 16) == b"".join(expected)


def test_stages_must_share_the_rounds_evenly():
    with pytest.raises(ValueError, match="1, 2, 5 or 10"):
        Aes(3)
