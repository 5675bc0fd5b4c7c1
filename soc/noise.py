"""A board's randomness: ring oscillators, sampled slowly, behind the health tests."""

from functools import reduce
from operator import xor

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Instance, ResetSignal, Signal
from migen.genlib.cdc import MultiReg

from litepqc.cores.health import HealthTests
from litepqc.soc.bridge import Ports, to_verilog
from litepqc.soc.cache import stored

SAMPLE_CYCLES = 64
"""Cycles between samples of the rings, in which their jitter builds up."""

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


class TestedNoise(LiteXModule):
    """Gives `HealthTests` a sample of `bit` every `period` cycles, which is a power of two.

    `source` has the bytes that passed, until `failed` rises.
    """

    def __init__(self, platform: GenericPlatform, bit: Signal, period: int) -> None:
        self.source = stream.Endpoint([("data", 8)])
        self.failed = Signal()

        component = HealthTests()
        tests, timer = Ports(component.signature), Signal(max=period)
        self.sync += timer.eq(timer + 1)
        self.comb += [
            tests["rst"].eq(ResetSignal()),
            tests["i.valid"].eq(timer == 0),
            tests["i.payload"].eq(bit),
            tests["o.ready"].eq(self.source.ready),
            self.source.valid.eq(tests["o.valid"]),
            self.source.data.eq(tests["o.payload"]),
            self.failed.eq(tests["failed"]),
        ]
        self.specials += tests.instance(_MODULE)
        platform.add_source(str(stored(f"{_MODULE}.v", to_verilog(component, _MODULE))))
