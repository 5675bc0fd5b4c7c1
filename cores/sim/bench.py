"""Stream drivers, with random stalls and a bound on cycles."""

import os
from collections.abc import Callable, Coroutine, Iterable, Mapping
from contextlib import nullcontext
from operator import index
from random import Random
from typing import Any, SupportsIndex

from amaranth import Const, Elaboratable, Module, Value
from amaranth.lib import stream
from amaranth.sim import Simulator
from amaranth.sim._async import SimulatorContext  # The stubs omit the public re-export.

from litepqc.cores.sim.waveform import name_ports, recording

Context = SimulatorContext
Testbench = Callable[[Context], Coroutine[Any, Any, None]]
Payload = Any
"""An integer, or for a structure also a dictionary on the way in, and a constant on the way out."""

PERIOD = 1e-8
"""Of the clock in a waveform, in seconds."""


class SimulationError(AssertionError):
    """A core has broken a stream's rules, or has not finished."""


def _check_fits(payload: Payload, target: Any) -> None:  # noqa: ANN401 - layouts are untyped
    """Amaranth would cut it without a word."""
    if isinstance(payload, Mapping):
        for name, field in payload.items():
            _check_fits(field, target[name])
    elif isinstance(payload, int) and Const(payload, Value.cast(target).shape()).value != payload:
        raise ValueError(f"{payload} does not fit in {len(Value.cast(target))} bits")


def _drive(ctx: Context, handshake: Any, level: int) -> None:  # noqa: ANN401
    """A stream that is always valid, or always ready, has a constant there."""
    if not isinstance(handshake, Const):
        ctx.set(handshake, level)


async def _sleep_until(ctx: Context, signal: Any) -> None:  # noqa: ANN401
    """A driver that woke in every cycle would take as long as a small core does."""
    if not ctx.get(signal):
        await ctx.posedge(signal)


class Bench:
    """Drives the streams of `core`. Each driver stalls with probability `stall` in each cycle.

    Add drivers with `send`, `receive` and `add`, and then `run` it once.

    Attributes:
        cycles: Those that have passed so far.
    """

    def __init__(self, core: Elaboratable, *, stall: float = 0, seed: int = 0) -> None:
        if not 0 <= stall < 1:
            raise ValueError(f"stall must be a probability below 1, not {stall}")
        self.stall, self.rng = stall, Random(seed)
        self._core, self._testbenches = core, list[tuple[Testbench, bool]]()
        self.cycles = 0

    def stalls(self) -> bool:
        """Decides whether one driver rests in this cycle."""
        return self.rng.random() < self.stall

    async def put(self, ctx: Context, port: stream.Interface, payload: Payload) -> None:
        """Offers `payload` until it is taken. An integer stands for all the bits of a structure."""
        payload = index(payload) if isinstance(payload, SupportsIndex) else payload
        _check_fits(payload, port.payload)
        while not isinstance(port.valid, Const) and self.stalls():
            await ctx.tick()
        ctx.set(Value.cast(port.payload) if isinstance(payload, int) else port.payload, payload)
        _drive(ctx, port.valid, 1)
        taken = False
        while not taken:
            await _sleep_until(ctx, port.ready)
            _, _, taken = await ctx.tick().sample(port.ready)
        _drive(ctx, port.valid, 0)

    async def get(self, ctx: Context, port: stream.Interface) -> Payload:
        """The next payload. It fails if one is withdrawn, or changes while it waits."""
        offered: Payload = None
        while True:
            ready = isinstance(port.ready, Const) or not self.stalls()
            _drive(ctx, port.ready, ready)
            if not self.stall:
                await _sleep_until(ctx, port.valid)
            _, _, valid, payload = await ctx.tick().sample(port.valid, port.payload)
            if offered is not None and not (valid and payload == offered):
                raise SimulationError(f"a payload changed in a stall, in cycle {self.cycles}")
            if valid and ready:
                _drive(ctx, port.ready, 0)
                return payload
            offered = payload if valid else None

    def add(self, testbench: Testbench, *, background: bool = False) -> None:
        """Adds `async def testbench(ctx)`. The run ends when all but `background` ones have."""
        self._testbenches.append((testbench, background))

    def send(self, port: stream.Interface, payloads: Iterable[Payload]) -> None:
        async def sender(ctx: Context) -> None:
            for payload in payloads:
                await self.put(ctx, port, payload)

        self.add(sender, background=True)

    def receive(self, port: stream.Interface, count: int | None = None) -> list[Payload]:
        """A list that `run` fills: with `count` payloads, or with all that come in the meantime."""
        payloads: list[Payload] = []

        async def receiver(ctx: Context) -> None:
            while count is None or len(payloads) < count:
                payloads.append(await self.get(ctx, port))

        self.add(receiver, background=count is None)
        return payloads

    def run(self, limit: int = 100_000, *, vcd: str | os.PathLike[str] | None = None) -> int:
        """Simulates, and returns the cycles. A deadlock fails after `limit` of them.

        With `vcd` it writes that waveform, and beside it a GTKWave file that ends in .gtkw.
        """

        async def watchdog(ctx: Context) -> None:
            ticks: Any = ctx.tick()
            async for _ in ticks:
                self.cycles += 1
                if self.cycles >= limit:
                    raise SimulationError(f"not finished after {limit:,} cycles")

        top: Any = Module()
        top.submodules.core = self._core
        name_ports(top, self._core if vcd is not None else None)
        simulator: Any = Simulator(top)
        simulator.add_clock(PERIOD)
        with nullcontext() if vcd is None else recording(simulator, vcd):
            simulator.add_process(watchdog)
            for testbench, background in self._testbenches:
                simulator.add_testbench(testbench, background=background)
            simulator.run()
        return self.cycles
