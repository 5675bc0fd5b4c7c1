"""A board's randomness: ring oscillators, sampled slowly, tested, and gathered ahead of use."""

from functools import reduce
from operator import xor
from typing import Any

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSRField, CSRStatus
from migen import If, Instance, Memory, Mux, ResetSignal, Signal
from migen.fhdl.bitcontainer import log2_int
from migen.fhdl.specials import READ_FIRST
from migen.genlib.cdc import MultiReg

from litepqc.cores.common.health import HealthTests
from litepqc.soc.bridge import Ports, to_verilog
from litepqc.soc.toolchain.cache import stored

SAMPLE_CYCLES = 64
"""Cycles between samples of the rings, in which their jitter builds up."""
POOL_BYTES = 2048
"""Tested bytes that can wait for the engine: one block RAM."""

_RING_LENGTHS = (3, 5, 7, 11, 13, 17)  # Coprime, so that the rings are slow to lock together.
_MODULE = "health_tests"


class RingOscillators(LiteXModule):
    """Free-running rings of ECP5 LUTs. `bit` is the XOR of their levels, in the `sys` domain.

    nextpnr needs `--ignore-loops` for them. Their entropy has not been measured on silicon.
    """

    def __init__(self) -> None:
        self.bit = Signal()
        self.sync += self.bit.eq(reduce(xor, map(self._ring, _RING_LENGTHS)))

    def _ring(self, length: int) -> Signal:
        nodes, level = [Signal() for _ in range(length)], Signal()
        for k, node in enumerate(nodes):
            inverter = Instance(
                "LUT4", p_INIT=0x5555, i_A=nodes[k - 1], i_B=0, i_C=0, i_D=0, o_Z=node
            )
            inverter.attr.add("keep")
            self.specials += inverter
        self.specials += MultiReg(nodes[0], level)
        return level


class Pool(LiteXModule):
    """A FIFO of `depth` bytes that overwrites each as it is taken, since a key will follow from it.

    It gives a byte in every second cycle. `level` is how many it holds.
    """

    def __init__(self, depth: int) -> None:
        self.sink, self.source = stream.Endpoint([("data", 8)]), stream.Endpoint([("data", 8)])
        self.level = Signal(max=depth + 1)
        self.bytes = Memory(8, depth, name="pool")
        self.autocsr_exclude = {"bytes"}
        write: Any = self.bytes.get_port(write_capable=True, mode=READ_FIRST)
        read: Any = self.bytes.get_port(mode=READ_FIRST)
        self.specials += write, read

        front, back = Signal(log2_int(depth)), Signal(log2_int(depth))
        push, pop = self.sink.valid & self.sink.ready, self.source.valid & self.source.ready
        self.comb += [
            self.sink.ready.eq(~pop & (self.level != depth)),
            write.we.eq(push | pop),
            write.adr.eq(Mux(pop, front, back)),
            write.dat_w.eq(Mux(pop, 0, self.sink.data)),
            read.adr.eq(front),
            self.source.data.eq(read.dat_r),
        ]
        self.sync += [
            self.source.valid.eq((self.level != 0) & ~pop),
            If(pop, front.eq(front + 1), self.level.eq(self.level - 1)),
            If(push, back.eq(back + 1), self.level.eq(self.level + 1)),
        ]


class TestedNoise(LiteXModule):
    """Gives `HealthTests` a sample of `bit` every `period` cycles, which is a power of two.

    The bytes that pass gather in a `Pool`, whose output is `source`. The tests go on while that is
    full. Once `failed` has risen, the engine uses none of them, not even those from before.
    """

    def __init__(self, platform: GenericPlatform, bit: Signal, period: int) -> None:
        self.pool = pool = Pool(POOL_BYTES)
        self.source, self.failed = pool.source, Signal()
        self.status = CSRStatus(
            description="The state of the source. Only the engine can take its bytes.",
            fields=[
                CSRField("gathered", len(pool.level), description="Tested bytes that wait."),
                CSRField("failed", description="A health test has failed since reset."),
            ],
        )

        component = HealthTests()
        tests, timer = Ports(component.signature), Signal(max=period)
        self.sync += timer.eq(timer + 1)
        self.comb += [
            tests["rst"].eq(ResetSignal()),
            tests["i.valid"].eq(timer == 0),
            tests["i.payload"].eq(bit),
            tests["o.ready"].eq(pool.sink.ready),
            pool.sink.valid.eq(tests["o.valid"]),
            pool.sink.data.eq(tests["o.payload"]),
            self.failed.eq(tests["failed"]),
            self.status.fields.gathered.eq(pool.level),
            self.status.fields.failed.eq(self.failed),
        ]
        self.specials += tests.instance(_MODULE)
        platform.add_source(str(stored(f"{_MODULE}.v", to_verilog(component, _MODULE))))
