"""The whole port is tested in a SoC, by trust/test_network.py."""

from random import Random

import pytest

from litepqc.cores.network.packet_queue import DEPTH, PacketQueue
from tests.testbench import Bench


@pytest.mark.parametrize("stall", [0, 0.6])
def test_only_committed_packets_come_out_and_then_only_zeros_are_left(stall):
    rng, queue = Random(0), PacketQueue()
    sizes = [1, 1, 2, 378, 378, 378, 5, 378, 1, 200, 378]
    packets = [([rng.getrandbits(32) for _ in range(n)], k % 3 != 1) for k, n in enumerate(sizes)]
    bench = Bench(queue, stall=stall)

    async def write(ctx):
        for words, is_kept in packets:
            for word in words:
                await bench.put(ctx, queue.i, word)
            ctx.set(ending := queue.commit if is_kept else queue.discard, 1)
            await ctx.tick()
            ctx.set(ending, 0)
            await ctx.tick().repeat(rng.choice([1, 1, 300]))
        assert any(ctx.get(queue.words.data[k]) for k in range(DEPTH))
        await ctx.tick().repeat(4 * DEPTH)
        assert not any(ctx.get(queue.words.data[k]) for k in range(DEPTH))

    bench.add(write)
    given = bench.receive(queue.o)
    bench.run()
    assert [each.word for each in given] == [w for words, kept in packets if kept for w in words]
