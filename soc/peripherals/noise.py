"""A board's randomness: ring oscillators, sampled slowly, tested, and gathered ahead of use."""

import re
from collections.abc import Callable, Sequence
from functools import reduce
from math import ceil
from operator import xor
from typing import Any

from amaranth.utils import ceil_log2
from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSRField, CSRStatus
from migen import Constant, If, Instance, Memory, Module, Mux, ResetSignal, Signal
from migen.fhdl.bitcontainer import log2_int
from migen.fhdl.specials import READ_FIRST
from migen.genlib.cdc import MultiReg

from litepqc.cores.common.health import HealthTests
from litepqc.soc.bridge import to_verilog
from litepqc.soc.migen_ports import Ports
from litepqc.soc.peripherals.accelerator import Accelerator
from litepqc.soc.toolchain.cache import stored

SAMPLE_CYCLES = 64
"""Cycles of 50 MHz between samples of the rings, in which their jitter builds up."""
POOL_BYTES = 2048
"""Tested bytes that can wait for the engine: one block RAM."""

_SAMPLED_AT_HZ = 50e6
_RING_LENGTHS = (3, 5, 7, 11, 13, 17)  # Coprime, so that the rings are slow to lock together.
_MODULE = "health_tests"


def _inverting(inputs: int) -> Constant:
    """The table of a LUT that inverts its first input. Apycula would repeat a shorter constant."""
    return Constant(int("01" * 2 ** (inputs - 1), 2), 2**inputs)


def _ecp5_inverter(i: Signal, o: Signal) -> Instance:
    table = _inverting(4)
    return Instance("LUT4", p_INIT=table, i_A=i, i_B=0, i_C=0, i_D=0, o_Z=o, attr={"keep"})


def _xilinx_inverter(i: Signal, o: Signal) -> Instance:
    o.attr |= {("dont_touch", "true"), ("allow_combinatorial_loops", "true")}
    kept = {"keep", ("dont_touch", "true")}
    return Instance("LUT1", p_INIT=_inverting(1), i_I0=i, o_O=o, attr=kept)


def _gowin_inverter(i: Signal, o: Signal) -> Instance:
    o.attr.add(("syn_keep", 1))
    return Instance("LUT1", p_INIT=_inverting(1), i_I0=i, o_F=o, attr={("keep", "true")})


_INVERTERS = {"LFE5U": _ecp5_inverter, "xc7": _xilinx_inverter, "GW[125]": _gowin_inverter}


def _inverter_for(device: str) -> Callable[[Signal, Signal], Instance] | None:
    return next((f for kind, f in _INVERTERS.items() if re.match(kind, device, re.I)), None)


def has_rings(device: str) -> bool:
    return _inverter_for(device) is not None


def sample_cycles(clock_hz: float) -> int:
    """A power of two of that clock's cycles, which last at least as long as `SAMPLE_CYCLES`."""
    return max(SAMPLE_CYCLES, 2 ** ceil_log2(ceil(SAMPLE_CYCLES * clock_hz / _SAMPLED_AT_HZ)))


class RingOscillators(LiteXModule):
    """Free-running rings of a `device`'s LUTs. `bit` is the XOR of their levels, in `sys`.

    nextpnr needs `--ignore-loops` for them. Their entropy has not been measured on silicon.
    """

    def __init__(self, device: str = "LFE5U") -> None:
        inverter = _inverter_for(device)
        if inverter is None:
            raise ValueError(f"the rings need an ECP5, a Xilinx 7 or a Gowin, and not {device}")
        self._inverter, self.bit = inverter, Signal()
        self.sync += self.bit.eq(reduce(xor, map(self._ring, _RING_LENGTHS)))

    def _ring(self, length: int) -> Signal:
        nodes, level = [Signal() for _ in range(length)], Signal()
        for k, node in enumerate(nodes):
            self.specials += self._inverter(nodes[k - 1], node)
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


def share_noise(
    module: Module, source: stream.Endpoint, failed: Signal | int, engines: Sequence[Accelerator]
) -> None:
    """Has `module` give each byte of `source` to just one of the `engines`.

    They take turns. Each keeps its turn for as long as it wants bytes.
    """
    for engine in engines:
        module.comb += [source.connect(engine.noise), engine.noise_failed.eq(failed)]
    if len(engines) == 1:
        return
    turn = Signal(max=len(engines))
    for k, engine in enumerate(engines):
        module.comb += [
            engine.noise.valid.eq(source.valid & (turn == k)),
            If(turn == k, source.ready.eq(engine.noise.ready)),
        ]
        module.sync += If((turn == k) & ~engine.noise.ready, turn.eq((k + 1) % len(engines)))
