"""The hasher, and with it the sponge's absorbing. tests/cores/frodo has the sponge's seeds."""

from hashlib import sha3_256, sha3_512, shake_128, shake_256
from random import Random

import pytest

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.engine.wide_hasher import WideHasher
from litepqc.cores.hashes.sponge import Hash, Sponge
from tests.testbench import Bench

KINDS = dict(zip((shake_256, shake_128, sha3_256, sha3_512), Hash, strict=True))


def hash_each(width, stall, cases):
    """Checks (hash, bytes in words, more bytes, bytes out) in turn. Returns the cycles of each."""
    core, size, rng = WideHasher(Sponge(width)), width // 8, Random(0)
    bench, cycles = Bench(core, stall=stall), []

    async def user(ctx):
        for shake, in_words, more, length in cases:
            message, start = rng.randbytes(in_words + more), bench.cycles
            ctx.set(core.restart, 1)
            ctx.set(core.kind, KINDS[shake])
            await ctx.tick()
            ctx.set(core.restart, 0)
            for word in cut(message[:in_words], size):
                await bench.put(ctx, core.i_words, word)
            for k, byte in enumerate(message[in_words:]):
                await bench.put(ctx, core.i if k else core.prefix, byte)
            await bench.put(ctx, core.end, 0)
            words = [await bench.get(ctx, core.words) for _ in range(length // size)]
            octets = [await bench.get(ctx, core.bytes) for _ in range(16)]
            digest = shake(message).digest(*[length + 16] * (not shake().digest_size))
            assert joined(words, size) + bytes(octets) == digest
            cycles.append(bench.cycles - start)

    bench.add(user)
    bench.run()
    return cycles


@pytest.mark.parametrize("width", [16, 32, 64])
def test_messages_that_end_around_the_end_of_a_block(width):
    rates = (shake_128, 168), (shake_256, 136)
    cases = [(shake, rate - 8, more, 0) for more in (0, 7, 8, 9) for shake, rate in rates]
    hash_each(width, 0.3, [(shake_256, 0, 0, 144), *cases, (shake_128, 0, 3, 344)])


@pytest.mark.parametrize("width", [16, 64])
def test_both_sizes_of_sha_3_around_the_end_of_a_block(width):
    rates = (sha3_256, 136, 16), (sha3_512, 72, 48)
    cases = [(sha, rate - 8, more, size) for more in (0, 7, 8, 90) for sha, rate, size in rates]
    hash_each(width, 0.3, cases)


def test_words_move_while_the_state_is_permuted():
    short, more_in, more_out = hash_each(
        64, 0, [(shake_128, 168 * i, 0, 168 * o) for i, o in ((1, 1), (4, 1), (1, 4))]
    )
    assert (more_in - short, more_out - short) == (3 * 25, 3 * 24)
