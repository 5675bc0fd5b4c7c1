"""Watches over what a core keeps between its uses, without the core's help."""

from typing import Any

from amaranth import Cat, Elaboratable, Module, Signal, Value
from amaranth.lib.memory import Memory

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.streams import delayed
from litepqc.cores.common.wipe import Wiped


class Watched(Wiped):
    """A `Wiped` core whose persistent RAMs have a parity bit in each word.

    Attributes:
        frozen: While it is high, the first `fixed` words of those RAMs must not be written.
        sealed: While it is high, no word of them may be.
        alarm: A pulse if one is, if a word is read with the wrong parity, or if a wipe of them
            begins although `keep` is high.
    """

    def __init__(self, core: Elaboratable, fixed: int) -> None:
        super().__init__(core)
        self.fixed, self.frozen, self.sealed, self.alarm = fixed, Signal(), Signal(), Signal()
        self._faults: list[Value] = []

    def elaborate(self, platform: object) -> Module:
        m = super().elaborate(platform)
        unasked = self._persistent.active & delayed(m, self.keep, reset=True)
        m.d.sync += self.alarm.eq(any_of([unasked, *self._faults]))
        return m

    def get_memory(self, memory: Any) -> Module:  # noqa: ANN401 - the stubs' `Memory` is generic
        """The wider RAM comes back here in its turn, and then gets its sweep."""
        if not memory.attrs.get("persistent") or memory.attrs.get("with_parity"):
            return super().get_memory(memory)
        m, [writing], [reading] = Module(), memory.write_ports, memory.read_ports
        attrs: Any = {**memory.attrs, "with_parity": 1}
        wider: Any = Memory(shape=len(writing.data) + 1, depth=memory.depth, init=[], attrs=attrs)
        m.submodules.wider = wider
        read, write = wider.read_port(), wider.write_port()
        for ours, asked in ((read, reading), (write, writing)):
            m.d.comb += [ours.en.eq(asked.en), ours.addr.eq(asked.addr)]
        m.d.comb += [
            write.data.eq(Cat(writing.data, writing.data.xor())),
            reading.data.eq(read.data),
        ]

        is_defined = Signal()  # A word that is read beside a write may be anything.
        with m.If(read.en):
            m.d.sync += is_defined.eq(~write.en)
        self._faults += [
            is_defined & read.data.xor(),
            self.frozen & write.en & (write.addr < self.fixed),
            self.sealed & write.en,
        ]
        return m
