# amaranth: UnusedElaboratable=no
import random

import pytest
from amaranth import Fragment, Module, Mux, Signal
from amaranth.lib.memory import Memory

from litepqc.cores.common import scratch
from litepqc.cores.common.scratch import RamPorts, Scratch
from litepqc.cores.mceliece.ordering.benes import Network
from litepqc.cores.mceliece.ordering.control_bits import ControlBits
from litepqc.cores.mceliece.ordering.sort import Sorter
from litepqc.sage_ref.mceliece.control_bits import control_bits
from litepqc.sage_ref.mceliece.sort import ordering
from tests.testbench import Bench


def hostile_store(m, width, depth, **_):
    """A RAM that begins full of noise, and reads wrongly from a row that is being written."""
    rng = random.Random(depth)
    memory = Memory(shape=width, depth=depth, init=[rng.getrandbits(width) for _ in range(depth)])
    m.submodules += memory
    ports, read, write = RamPorts(width, depth), memory.read_port(), memory.write_port()
    clash = Signal()
    with m.If(read.en):
        m.d.sync += clash.eq(write.en & (write.addr == read.addr))
    m.d.comb += [
        read.en.eq(ports.reading),
        read.addr.eq(ports.read_address),
        ports.data.eq(Mux(clash, ~read.data, read.data)),
        write.en.eq(ports.writing),
        write.addr.eq(ports.write_address),
        write.data.eq(ports.write_data),
    ]
    return ports


@pytest.mark.parametrize(("m", "stages", "depth"), [(5, 1, 16), (6, 6, 32), (5, 2, 4), (6, 6, 0)])
def test_three_cores_take_turns_with_hostile_rams(m, stages, depth, monkeypatch):
    monkeypatch.setattr(scratch, "_store", hostile_store)
    top, pool = Module(), Scratch(depth) if depth else None
    network = Network(m, scratch=pool)
    sorter = Sorter(m, stages=stages, scratch=pool)
    solver = ControlBits(m, scratch=pool)
    top.submodules += filter(None, [pool, network, sorter, solver])
    bench = Bench(top)

    async def call(ctx, core, words, count):
        for word in words:
            await bench.put(ctx, core.i, word)
        return [await bench.get(ctx, core.o) for _ in range(count)]

    async def take_turns(ctx):
        keys = random.Random(m).sample(range(2**32), 2**m)
        for order in (keys, sorted(keys, reverse=True)):
            pi = ordering(order)
            bits = control_bits(pi)
            assert await call(ctx, sorter, order, 2**m) == pi
            words = await call(ctx, solver, pi, len(bits))
            assert {word.offset: word.data for word in words} == dict(enumerate(bits))
            assert await call(ctx, network, bits, 2**m) == pi

    bench.add(take_turns)
    bench.run()


def test_a_borrower_that_comes_too_late_is_refused():
    pool = Scratch(8)
    Fragment.get(pool, None)
    with pytest.raises(ValueError, match="already elaborated"):
        Network(4, scratch=pool)


def test_a_bad_depth_is_named():
    with pytest.raises(ValueError, match="not 12"):
        Scratch(12)
