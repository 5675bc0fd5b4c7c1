"""The model of how RAMs are laid out, against yosys itself."""

import random

import pytest
from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.ram import ram
from litepqc.soc.bridge import to_verilog
from litepqc.soc.fpga.area import size_alone
from litepqc.soc.fpga.ram_mapping import RamShape, ram_size


class Bare(wiring.Component):
    def __init__(self, shape):
        self.memory = ram(shape.width, shape.depth)
        self.read = self.memory.read_port()
        self.write = self.memory.write_port(granularity=shape.granularity)
        self.pins = [self.read.addr, self.read.en, self.write.addr, self.write.en, self.write.data]
        inputs = {f"i{k}": In(len(pin)) for k, pin in enumerate(self.pins)}
        super().__init__(inputs | {"o": Out(shape.width)})

    def elaborate(self, platform):
        m = Module()
        m.submodules.memory = self.memory
        m.d.comb += [pin.eq(getattr(self, f"i{k}")) for k, pin in enumerate(self.pins)]
        m.d.comb += self.o.eq(self.read.data)
        return m


def random_shapes(count):
    rng = random.Random(0)
    for _ in range(count):
        width, depth = round(2 ** rng.uniform(0, 7)), round(2 ** rng.uniform(5, 13))
        yield RamShape(width, min(depth, 2**18 // width))


@pytest.mark.parametrize(
    "shape",
    [
        RamShape(13, 8192),
        RamShape(128, 1248, 16),
        *(pytest.param(shape, marks=pytest.mark.slow) for shape in random_shapes(30)),
    ],
    ids=str,
)
def test_block_rams_are_never_too_few_and_hardly_too_many(shape):
    """Of two layouts that cost nearly the same, the model takes the larger: 20 blocks for 18."""
    real = size_alone(to_verilog(Bare(shape), "bare"), "bare").block_rams
    assert 0 <= ram_size(shape).block_rams - real <= max(1, real // 8)
