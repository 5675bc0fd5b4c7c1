# amaranth: UnusedElaboratable=no
from random import Random

import pytest

from litepqc.cores.mceliece.ordering.control_bits import ControlBits
from litepqc.soc.schemes.mceliece.blocks.ordering import control_bits
from tests.testbench import Bench, assert_right


@pytest.mark.parametrize("m", [4, 5, 6, 7])
def test_bits_are_the_standards(m):
    assert_right(control_bits(m))


def times_of_bytes(source, stall):
    bench, times = Bench(dut := ControlBits(5), stall=stall), []

    async def receive(ctx):
        for _ in range(18):
            await bench.get(ctx, dut.o)
            times.append(bench.cycles)

    bench.send(dut.i, source(Random(0))["i"])
    bench.add(receive)
    bench.run()
    return times


@pytest.mark.parametrize("stall", [0, 0.5])
def test_no_byte_is_timed_by_the_permutation(stall):
    block = control_bits(5)
    usual = times_of_bytes(block.inputs, stall)
    sources = [source for name, source in block.rare.items() if name != "no permutation"]
    assert all(times_of_bytes(source, stall) == usual for source in sources)


def test_a_network_of_partial_bytes_is_refused():
    with pytest.raises(ValueError, match="m=3"):
        ControlBits(3)
