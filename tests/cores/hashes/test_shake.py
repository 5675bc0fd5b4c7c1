# amaranth: UnusedElaboratable=no
import random

import pytest

from litepqc.cores.hashes.keccak import Keccak
from litepqc.cores.hashes.shake import Shake256
from litepqc.sage_ref.shake import shake256
from tests.testbench import Bench

both_kinds = pytest.mark.parametrize("serial", [False, True], ids=["parallel", "serial"])


async def absorb(bench, ctx, dut, message, *, close=True):
    for byte in message:
        await bench.put(ctx, dut.i, {"data": byte, "end": 0})
    if close:
        await bench.put(ctx, dut.i, {"data": 0xA5, "end": 1})


async def squeeze(bench, ctx, dut, length):
    words = [await bench.get(ctx, dut.o) for _ in range(length // 4)]
    return b"".join(word.to_bytes(4, "little") for word in words)


async def restart(ctx, dut):
    ctx.set(dut.restart, 1)
    assert not ctx.get(dut.i.ready)
    await ctx.tick()
    ctx.set(dut.restart, 0)


def run(serial, messages, length, stall):
    """The output for each message in turn, and the cycles that each took."""
    dut = Shake256(serial)
    bench = Bench(dut, stall=stall)
    outputs, cycles = [], []

    async def client(ctx):
        await ctx.tick()
        for message in messages:
            start = bench.cycles
            await restart(ctx, dut)
            await absorb(bench, ctx, dut, message)
            outputs.append(await squeeze(bench, ctx, dut, length))
            cycles.append(bench.cycles - start)

    bench.add(client)
    bench.run()
    return outputs, cycles


@both_kinds
@pytest.mark.parametrize("stall", [0, 0.3])
def test_messages_around_word_and_block_boundaries(serial, stall):
    messages = [random.Random(size).randbytes(size) for size in (0, 2, 132, 135, 136, 137)]
    outputs, _ = run(serial, messages, 32, stall)
    assert outputs == [shake256(message, 32) for message in messages]


@both_kinds
@pytest.mark.parametrize("stall", [0, 0.5])
def test_several_blocks_in_and_out(serial, stall):
    message = random.Random(0).randbytes(275)
    assert run(serial, [message], 280, stall)[0] == [shake256(message, 280)]


@both_kinds
def test_reset_needs_no_restart_and_restart_abandons_anything(serial):
    dut = Shake256(serial)
    bench = Bench(dut)

    async def check(ctx):
        await absorb(bench, ctx, dut, b"abc")
        assert await squeeze(bench, ctx, dut, 8) == shake256(b"abc", 8)

    async def client(ctx):
        await check(ctx)
        # While clearing, within a word, in the first and a later round, and while padding.
        for size, close, delay in (0, 0, 1), (7, 0, 1), (136, 0, 3), (137, 0, 17), (1, 1, 9):
            await restart(ctx, dut)
            await absorb(bench, ctx, dut, b"\xff" * size, close=close)
            await ctx.tick().repeat(delay)
            await restart(ctx, dut)
            await check(ctx)

    bench.add(client)
    bench.run()


@both_kinds
def test_cycles_do_not_depend_on_the_bytes(serial):
    _, cycles = run(serial, [bytes(33), b"\xff" * 33, random.Random(0).randbytes(33)], 8, stall=0)
    assert len(set(cycles)) == 1


def test_rate_must_leave_a_capacity():
    with pytest.raises(ValueError, match="rate must be"):
        Keccak(25)
