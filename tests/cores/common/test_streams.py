import pytest
from amaranth import Cat, ClockDomain, Const, Module, Signal
from amaranth.lib import stream

from litepqc.cores.common.streams import (
    Buffer,
    Pack,
    Queue,
    Unpack,
    every,
    fork,
    forward,
    gate,
    join,
    share,
)
from tests.testbench import Bench

DATA = bytes(range(7, 247, 4))


def module_and_streams(count):
    m = Module()
    m.domains.sync = ClockDomain()
    return m, [stream.Signature(8).create() for _ in range(count)]


def joined(data, ratio):
    return [int.from_bytes(data[k : k + ratio], "little") for k in range(0, len(data), ratio)]


@pytest.mark.parametrize("depth", [None, 3, 4], ids=["buffer", "queue of 3", "queue of 4"])
@pytest.mark.parametrize("stall", [0, 0.3, 0.8])
def test_buffers_and_queues_keep_every_word_in_order(depth, stall):
    dut = Queue(8, depth) if depth else Buffer(8)
    bench = Bench(dut, stall=stall)
    bench.send(dut.i, DATA)
    words = bench.receive(dut.o, len(DATA))
    cycles = bench.run()
    assert bytes(words) == DATA
    assert stall or cycles <= len(DATA) + 2


@pytest.mark.parametrize("ratio", [1, 3, 4])
def test_pack_puts_the_first_word_lowest(ratio):
    dut = Pack(8, ratio)
    bench = Bench(dut)
    bench.send(dut.i, DATA)
    words = bench.receive(dut.o, len(DATA) // ratio)
    bench.run()
    assert words == joined(DATA, ratio)


@pytest.mark.parametrize("ratio", [1, 3, 4])
def test_unpack_gives_the_lowest_word_first(ratio):
    dut = Unpack(8, ratio)
    bench = Bench(dut)
    bench.send(dut.i, joined(DATA, ratio))
    parts = bench.receive(dut.o, len(DATA))
    bench.run()
    assert bytes(parts) == DATA


def test_a_gate_opens_until_every_counts_the_last_word():
    m, (source, sink) = module_and_streams(2)
    is_open = Signal(init=1)
    gate(m, source, sink, is_open)
    with m.If(every(m, sink, 5)):
        m.d.sync += is_open.eq(0)
    bench = Bench(m)
    bench.send(source, DATA[:15])
    passed = bench.receive(sink)

    async def reopen(ctx):
        for runs in (1, 2, 3):
            await ctx.tick().repeat(40)
            assert bytes(passed) == DATA[: 5 * runs]
            ctx.set(is_open, 1)

    bench.add(reopen)
    bench.run()


def test_fork_gives_every_word_once_to_each_chosen_sink():
    m, (source, *sinks) = module_and_streams(4)
    fork(m, source, sinks, Const(0b101, 3))
    bench = Bench(m)
    bench.send(source, DATA)
    results = [bench.receive(sink, n) for sink, n in zip(sinks, (60, None, 60), strict=True)]
    bench.run()
    assert [bytes(result) for result in results] == [DATA, b"", DATA]


def test_join_keeps_its_sources_in_step():
    m, (a, b) = module_and_streams(2)
    pairs = join(m, [a, b], Cat(a.payload, b.payload))
    bench = Bench(m)
    bench.send(a, DATA[0::2])
    bench.send(b, DATA[1::2])
    words = bench.receive(pairs, len(DATA) // 2)
    bench.run()
    assert words == joined(DATA, 2)


def test_share_serves_only_the_selected_client():
    m, (source, sink) = module_and_streams(2)
    m.submodules.server = server = Pack(8, 1)
    clients = {key: server.signature.flip().create() for key in (2, 5)}
    select = Signal(3, init=5)
    share(m, server, clients, select)
    forward(m, source, clients[5].i)
    forward(m, clients[5].o, sink)
    bench = Bench(m)
    bench.send(source, DATA)
    bench.send(clients[2].i, b"other")
    first, second = bench.receive(sink, len(DATA)), bench.receive(clients[2].o, 5)

    async def switch(ctx):
        while len(first) < len(DATA):
            await ctx.tick()
        assert not second
        ctx.set(select, 2)

    bench.add(switch)
    bench.run()
    assert (bytes(first), bytes(second)) == (DATA, b"other")
