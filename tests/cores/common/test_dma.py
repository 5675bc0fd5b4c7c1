# amaranth: UnusedElaboratable=no
import random

import pytest
from amaranth import Module
from amaranth.lib import wiring

from litepqc.cores.common.dma import Arbiter, Reader, Writer
from litepqc.cores.sim import Memory
from tests.testbench import Bench

WIDTHS = [16, 32, 512, 1024]


def random_words(width, count=256):
    rng = random.Random(width)
    return {address: rng.getrandbits(width) for address in range(count)}


def as_bytes(words, width, addresses):
    return b"".join(words[address].to_bytes(width // 8, "little") for address in addresses)


@pytest.mark.parametrize("width", WIDTHS)
def test_reader_gives_each_run_and_reads_nothing_else(width):
    dut, words = Reader(8, width), random_words(width)
    bench = Bench(dut)
    trace = Memory(bench, dut.memory, words).requests

    async def user(ctx):
        await bench.put(ctx, dut.start, {"address": 7, "count": 70})
        await ctx.tick().repeat(80)  # Long enough to overfill the FIFO, but for the credits.
        assert [await bench.get(ctx, dut.words) for _ in range(70)] == [*words.values()][7:77]
        await bench.put(ctx, dut.start, {"address": 253, "count": 3})
        expected = as_bytes(words, width, range(253, 256))
        assert bytes([await bench.get(ctx, dut.bytes) for _ in expected]) == expected
        await ctx.tick().repeat(20)
        assert not ctx.get(dut.bytes.valid)

    bench.add(user)
    bench.run()
    assert [address for _, _, address in trace] == [*range(7, 77), *range(253, 256)]


@pytest.mark.parametrize("width", WIDTHS)
def test_a_new_run_leaves_nothing_of_an_unfinished_one(width):
    dut, words = Reader(8, width), random_words(width)
    bench = Bench(dut)
    Memory(bench, dut.memory, words)

    async def user(ctx):
        for taken in range(12):
            await bench.put(ctx, dut.start, {"address": 9 * taken, "count": 100})
            expected = as_bytes(words, width, range(9 * taken, 256))[:taken]
            assert bytes([await bench.get(ctx, dut.bytes) for _ in expected]) == expected

    bench.add(user)
    bench.run()


def test_reader_gives_a_word_each_cycle_despite_latency():
    dut, latency = Reader(8, 32), 10
    bench = Bench(dut, stall=0)
    bench.send(dut.start, [{"address": 0, "count": 100}])

    async def slow_memory(ctx):
        request, response, pipeline = dut.memory.request, dut.memory.response, [(0, 0)] * latency
        ctx.set(request.ready, 1)
        async for _, _, *asked in ctx.tick().sample(request.valid, request.payload.address):
            pipeline.append(asked)
            valid, address = pipeline.pop(0)
            ctx.set(response.valid, valid)
            ctx.set(response.payload, address)

    async def user(ctx):
        assert await bench.get(ctx, dut.words) == 0
        ctx.set(dut.words.ready, 1)
        for address in range(1, 100):
            _, _, *word = await ctx.tick().sample(dut.words.valid, dut.words.payload)
            assert word == [1, address]

    bench.add(slow_memory, background=True)
    bench.add(user)
    bench.run()


@pytest.mark.parametrize("width", WIDTHS)
def test_writer_pads_only_its_last_word(width):
    dut, size, words = Writer(8, width), width // 8, {}
    runs = {
        10: bytes(k % 255 + 1 for k in range(2 * size + 1)),
        20: b"",
        30: bytes(range(1, size + 1)),
        40: b"\xff",
    }
    bench = Bench(dut)
    Memory(bench, dut.memory, words)

    async def user(ctx):
        for address, data in runs.items():
            await bench.put(ctx, dut.start, address)
            for byte in data:
                await bench.put(ctx, dut.i, byte)
            await bench.put(ctx, dut.flush, 0)
        await ctx.tick().until(dut.memory.idle)

    bench.add(user)
    bench.run()
    assert words == {
        address + k // size: int.from_bytes(data[k : k + size], "little")
        for address, data in runs.items()
        for k in range(0, len(data), size)
    }


def test_writer_spends_no_cycles_on_padding_a_very_wide_word():
    dut, words = Writer(8, 2048), {}
    bench = Bench(dut, stall=0)
    Memory(bench, dut.memory, words)

    async def user(ctx):
        await bench.put(ctx, dut.i, 7)
        await bench.put(ctx, dut.flush, 0)
        await ctx.tick().until(dut.memory.idle)

    bench.add(user)
    assert bench.run() < 10
    assert words == {0: 7}


def test_arbiter_carries_a_copy_and_answers_only_the_client_that_reads():
    m, words = Module(), random_words(32, 128)
    m.submodules.arbiter = arbiter = Arbiter(8, 32, clients=3)
    writer, *readers = units = [Writer(8, 32), Reader(8, 32), Reader(8, 32)]
    m.submodules += units
    for unit, client in zip(units, arbiter.clients, strict=True):
        wiring.connect(m, unit.memory, client)
    bench = Bench(m, stall=0.6)
    Memory(bench, arbiter.memory, words)

    async def user(ctx):
        await bench.put(ctx, writer.start, 128)
        for k, reader in enumerate(readers * 2):
            await bench.put(ctx, reader.start, {"address": 32 * k, "count": 32})
            for _ in range(128):
                await bench.put(ctx, writer.i, await bench.get(ctx, reader.bytes))
            assert not any(ctx.get(reader.bytes.valid) for reader in readers)
        await bench.put(ctx, writer.flush, 0)
        await ctx.tick().until(writer.memory.idle)

    bench.add(user)
    bench.run()
    assert as_bytes(words, 32, range(128, 256)) == as_bytes(words, 32, range(128))


@pytest.mark.parametrize("unit", [Reader, Writer])
def test_words_must_be_whole_bytes(unit):
    with pytest.raises(ValueError, match="whole bytes, not 12 bits"):
        unit(8, 12)
