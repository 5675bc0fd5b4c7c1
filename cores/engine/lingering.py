"""A unit whose state may outlast a command, such as the hasher of a message in parts."""

from amaranth import Elaboratable, Module, Signal

from litepqc.cores.common.streams import delayed
from litepqc.cores.common.wipe import Wiped


class Lingering(Wiped):
    """It can be spared from the end of one `use` to the end of the next, but only while `keep`.

    Attributes:
        spare: A pulse of any number but 0 spares it after this use.
        spared: During the next use, that number. It is otherwise 0.
    """

    def __init__(self, core: Elaboratable, width: int) -> None:
        super().__init__(core)
        self.spare, self.spared = Signal(width), Signal(width)

    def elaborate(self, platform: object) -> Module:
        m, waiting = Module(), Signal.like(self.spare)
        was_in_use = delayed(m, self.use, reset=True)
        m.submodules.wiped = wiped = Wiped(self.core)
        m.d.comb += [wiped.use.eq(self.use | waiting.any()), wiped.keep.eq(self.keep)]
        m.d.comb += self.clean.eq(wiped.clean | waiting.any() & self.keep)
        with m.If(~self.use):
            m.d.sync += self.spared.eq(0)
        with m.Elif(~was_in_use):
            m.d.sync += [self.spared.eq(waiting), waiting.eq(0)]
        with m.If(self.spare.any()):
            m.d.sync += waiting.eq(self.spare)
        with m.If(~self.keep):
            m.d.sync += waiting.eq(0)
        return m
