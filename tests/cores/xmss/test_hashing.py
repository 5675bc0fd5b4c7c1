"""The parts that are quick enough for Amaranth's simulator. A leaf is not."""

from hashlib import sha256
from random import Random

import pytest
from amaranth import Module

from litepqc.cores.common.streams import forward
from litepqc.cores.hashes.sha256 import Mark, Padder
from litepqc.cores.xmss.digits import Digits
from litepqc.cores.xmss.nodes import Node
from litepqc.cores.xmss.trees import Task, Trees
from litepqc.sage_ref.xmss.trees import digits
from tests.testbench import Bench


def test_the_digits_of_one_value_after_another():
    core, values = Digits(), [bytes(32), b"\xff" * 32, Random(0).randbytes(32)]
    bench = Bench(core)

    async def user(ctx):
        for value in values:
            for byte in value:
                await bench.put(ctx, core.i, byte)
            assert [await bench.get(ctx, core.o) for _ in range(67)] == digits(value)

    bench.add(user)
    bench.run()


@pytest.mark.parametrize(("lanes", "lengths"), [(1, (0, 55, 56, 63, 64, 130)), (6, (70,))])
def test_sha_256_with_a_pause_after_each_whole_block(lanes, lengths):
    m = Module()
    m.submodules.trees = trees = Trees(2, lanes)
    m.submodules.padder = padder = Padder()
    forward(m, padder.o, trees.message)
    m.d.comb += trees.more.eq(padder.busy)
    bench = Bench(m)

    async def user(ctx):
        for message in map(Random(0).randbytes, lengths):
            for start in range(0, len(message) + 1, 64):
                part, task = message[start : start + 64], Task.HASH_MORE if start else Task.HASH
                await bench.put(ctx, padder.start, start)
                await bench.put(ctx, trees.job, {"task": task, "node": Node.DIGEST})
                for byte in part:
                    await bench.put(ctx, padder.i, {"data": byte, "mark": Mark.BYTE})
                await bench.put(ctx, padder.i, {"mark": Mark.PAUSE if part[63:] else Mark.END})
                await ctx.tick().until(~trees.busy)
            await bench.put(ctx, trees.job, {"task": Task.GET, "node": Node.DIGEST, "count": 1})
            digest = [await bench.get(ctx, trees.bytes_o) for _ in range(32)]
            assert bytes(digest) == sha256(message).digest()

    bench.add(user)
    bench.run()
