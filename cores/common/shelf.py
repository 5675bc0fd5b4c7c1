"""A RAM that is only ever written, or read, from its beginning."""

from amaranth import Array, Module, ResetInserter, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import Buffer, forward, increment


def bank_depths(width: int, depth: int) -> list[int]:
    """Those of the shallowest block RAMs that hold `depth` words with little waste."""
    most = 512 if width > 18 else 1024
    return [min(most, depth - start) for start in range(0, depth, most)]


class Shelf(wiring.Component):
    """`depth` words of `width` bits, which move at one a cycle.

    Unless it is `persistent`, it is made of shallow block RAMs, which are wiped side by side.

    Ports:
        i: The words. After the last, the first is written again.
        rewind: A pulse that begins a reading, and withdraws any word of the one before.
        o: The words, and then rubbish.
    """

    i: stream.Interface
    rewind: Signal
    o: stream.Interface

    def __init__(self, width: int, depth: int, *, persistent: bool = False) -> None:
        self.width, self.depth, self.persistent = width, depth, persistent
        words = stream.Signature(width)
        super().__init__({"i": In(words), "rewind": In(1), "o": Out(words)})

    def elaborate(self, platform: object) -> Module:
        m, buffer = Module(), Buffer(self.width)
        m.submodules.buffer = ResetInserter(self.rewind)(buffer)
        forward(m, buffer.o, self.o)
        depths = [self.depth] if self.persistent else bank_depths(self.width, self.depth)
        low = ceil_log2(depths[0])
        written, asked, given = (Signal(range(self.depth)) for _ in range(3))
        reading, moving = Signal(), buffer.i.ready

        words = []
        for bank, size in enumerate(depths):
            m.submodules[f"bank_{bank}"] = rows = ram(self.width, size, persistent=self.persistent)
            read, write = rows.read_port(), rows.write_port()
            m.d.comb += [
                write.en.eq(self.i.valid & (written[low:] == bank)),
                write.addr.eq(written),
                write.data.eq(self.i.payload),
                read.en.eq(reading & moving),
                read.addr.eq(asked),
            ]
            words.append(read.data)
        m.d.comb += [self.i.ready.eq(1), buffer.i.payload.eq(Array(words)[given[low:]])]

        with m.If(self.i.valid):
            increment(m, written, self.depth)
        with m.If(reading & moving):
            increment(m, asked, self.depth)
            m.d.sync += [given.eq(asked), buffer.i.valid.eq(1)]
        with m.If(self.rewind):
            m.d.sync += [reading.eq(1), asked.eq(0), buffer.i.valid.eq(0)]
        return m
