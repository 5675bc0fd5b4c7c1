"""Erases all that a core has stored, without the core's help."""

from typing import Any

from amaranth import Elaboratable, Fragment, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib.memory import Memory

from litepqc.cores.common.streams import delayed

SETTLE = 8
"""Cycles in which the pipeline registers that have no reset fill with constants."""


class _Sweep:
    """Goes once through the addresses of some RAMs, while it is `active`."""

    def __init__(self, name: str) -> None:
        self.active = Signal(init=1, name=f"{name}_active")
        self.address = Signal(32, name=f"{name}_address")
        self.depth = 0

    def build(self, m: Module, spared: Value) -> Value:
        """Returns whether the sweep is complete."""
        step, done = Signal(range(-SETTLE, self.depth + SETTLE + 2), init=-SETTLE), Signal()
        m.d.comb += self.address.eq(step)
        m.d.sync += self.active.eq(~spared)
        with m.If(~self.active):
            m.d.sync += [step.eq(step.init), done.eq(0)]
        with m.Elif(~done):
            m.d.sync += [step.eq(step + 1), done.eq(step == self.depth + SETTLE - 1)]
        return delayed(m, done & self.active & ~spared, reset=True) & ~spared


class Wiped(Elaboratable):
    """Holds `core` in reset and fills its RAMs with zeros, except while it is in `use`.

    That takes a few cycles more than its deepest RAM has words. A register without a reset must
    follow the others by itself. RAMs that are marked as persistent are spared for as long as `keep`
    is high. The core leaves reset in the cycle after `use` rises, however far the wipe has come.

    Attributes:
        clean: High once nothing is left, other than what is kept.
    """

    def __init__(self, core: Elaboratable) -> None:
        self.core = core
        self.use, self.keep, self.clean = Signal(), Signal(), Signal()
        self._scratch, self._persistent = _Sweep("scratch"), _Sweep("persistent")

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # Standing in as the core's platform has Amaranth call `get_memory` for each of its RAMs.
        stand_in: Any = self
        core: Any = Fragment.get(self.core, stand_in)
        m.submodules.core = ResetInserter(self._scratch.active)(core)
        clean = self._scratch.build(m, self.use)
        if self._persistent.depth:
            clean &= self._persistent.build(m, self.keep) | self.keep
        m.d.comb += self.clean.eq(clean)
        return m

    def get_memory(self, memory: Any) -> Module:  # noqa: ANN401 - the stubs' `Memory` is generic
        """What takes the place of `memory`: the same RAM, with a sweep on any write port."""
        m, is_rom = Module(), not memory.write_ports
        init = memory.init if is_rom else []
        ram: Any = Memory(shape=memory.shape, depth=memory.depth, init=init, attrs=memory.attrs)
        if not is_rom:
            self._sweep(m, memory, ram)

        for asked in memory.read_ports:
            transparent_for = ram.write_ports[: len(asked.transparent_for)]
            read = ram.read_port(domain=asked.domain, transparent_for=transparent_for)
            m.d.comb += [read.addr.eq(asked.addr), Value.cast(asked.data).eq(read.data)]
            if asked.domain != "comb":  # Its output register must take a wiped word too.
                m.d.comb += read.en.eq(asked.en | self._scratch.active)
        m.submodules.ram = Fragment.get(ram, None)
        return m

    def _sweep(self, m: Module, memory: Any, ram: Any) -> None:  # noqa: ANN401
        sweep = self._persistent if memory.attrs.get("persistent") else self._scratch
        sweep.depth = max(sweep.depth, memory.depth)
        [asked] = memory.write_ports
        write = ram.write_port(granularity=asked.signature.granularity)
        m.d.comb += [
            write.en.eq(Mux(sweep.active, -1, asked.en)),
            write.addr.eq(Mux(sweep.active, sweep.address, asked.addr)),
            Value.cast(write.data).eq(asked.data),
        ]
        if not memory.attrs.get("zero_in_reset"):
            with m.If(sweep.active):
                m.d.comb += Value.cast(write.data).eq(0)
