"""Takes each finished strip off the chip."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import PICKING, Queue, delayed, fires, increment, picked
from litepqc.cores.mceliece.gf2.geometry import Geometry
from litepqc.cores.mceliece.gf2.strip import LATENCY

_UNDER_WAY = 16
"""The most words that have been asked for and not yet taken."""


def right_word(geometry: Geometry, width: int, *, with_last: bool = True) -> data.StructLayout:
    """The `data` of a `word` of a `row` of the right part, and whether that is the `last`."""
    words = ceil_div(geometry.columns - geometry.rows, width)
    fields = {"data": width, "row": range(geometry.rows), "word": range(words)}
    return data.StructLayout(fields | {"last": 1} if with_last else fields)


class Outlet(wiring.Component):
    """Cuts the rows of the right part's strips into words of `width` bits, one each cycle.

    It reads a row again for each of its words, so that nothing as wide as a strip ever stalls. If
    it is `buffered`, it reads them from a copy, and the strip is free after a cycle for each row.

    Ports:
        drain: Takes the next strip out, and is taken once the strip is free.
        final: With that, whether the strip was the last.
        take: The number of a row.
        row: That row, `LATENCY` cycles later.
        o: The words. Bits beyond the last column are zero.
    """

    drain: stream.Interface
    final: Signal
    take: stream.Interface
    row: Signal
    o: stream.Interface

    def __init__(self, geometry: Geometry, width: int, *, buffered: bool = False) -> None:
        if geometry.strip % width:
            raise ValueError(f"a port of {width} bits must divide the strip of {geometry.strip}")
        self.geometry, self.width, self.buffered = geometry, width, buffered
        super().__init__(
            {
                "drain": In(stream.Signature(0)),
                "final": Out(1),
                "take": Out(stream.Signature(range(geometry.rows), always_ready=True)),
                "row": In(geometry.strip),
                "o": Out(stream.Signature(right_word(geometry, width))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, g, width = Module(), self.geometry, self.width
        ratio, (last_word, last_bit) = g.strip // width, divmod(g.columns - g.rows - 1, width)
        highest = (g.right_strips - 1) * ratio  # A strip goes by the number of its first word.
        strip = Signal(range(highest + 1), init=highest)
        row, part, cutting, room = Signal(range(g.rows)), Signal(range(ratio)), Signal(), Signal()
        asking, is_highest = cutting & room, strip == highest
        ends_row = part == Mux(is_highest, last_word - highest, ratio - 1)
        ends_strip = asking & ends_row & (row == g.rows - 1)
        m.d.comb += self.final.eq(strip == 0)
        with m.If(asking):
            m.d.sync += part.eq(Mux(ends_row, 0, part + 1))
            with m.If(ends_row), m.If(increment(m, row, g.rows)):
                m.d.sync += strip.eq(Mux(self.final, highest, strip - ratio))

        if self.buffered:
            whole, latency = self._copy(m, row, cutting, ends_strip)
        else:
            whole, latency = self.row, LATENCY + 1
            m.d.comb += [cutting.eq(self.drain.valid), self.drain.ready.eq(ends_strip)]
            m.d.sync += [self.take.valid.eq(asking), self.take.payload.eq(row)]

        m.submodules.words = words = Queue(self.o.payload.shape(), _UNDER_WAY)
        wiring.connect(m, words.o, wiring.flipped(self.o))
        bits = picked(m, whole, delayed(m, part, latency), width)
        word, latency = words.i.payload, latency + PICKING
        padded = delayed(m, is_highest & ends_row, latency)
        m.d.comb += [
            words.i.valid.eq(delayed(m, asking, latency, reset=True)),
            word.data.eq(Mux(padded, bits[: last_bit + 1], bits)),
            word.row.eq(delayed(m, row, latency)),
            word.word.eq(delayed(m, strip + part, latency)),
            word.last.eq(delayed(m, ends_strip & self.final, latency)),
        ]
        under_way = Signal(range(_UNDER_WAY + 1))
        m.d.sync += [
            under_way.eq(under_way + asking - fires(self.o)),
            room.eq(under_way < _UNDER_WAY - 1),
        ]
        return m

    def _copy(self, m: Module, row: Value, cutting: Signal, done: Value) -> tuple[Value, int]:
        """Copies a strip once the last is `done`. Returns the copy's `row`, and its latency.

        Rows come in at one a cycle, so `cutting` can begin with the first.
        """
        g, take = self.geometry, self.take
        m.submodules.copy = copy = ram(g.strip, g.rows, zero_in_reset=True)
        read, write, in_use = copy.read_port(), copy.write_port(), Signal()
        with m.If(take.valid):
            m.d.comb += self.drain.ready.eq(increment(m, take.payload, g.rows))
            m.d.sync += take.valid.eq(~self.drain.ready)
        with m.Elif(self.drain.valid & ~in_use):
            m.d.sync += [take.valid.eq(1), in_use.eq(1)]
        m.d.comb += [
            write.en.eq(delayed(m, take.valid, LATENCY, reset=True)),
            write.addr.eq(delayed(m, take.payload, LATENCY)),
            write.data.eq(self.row),
            read.addr.eq(delayed(m, row, 2)),
        ]
        with m.If(done):
            m.d.sync += [cutting.eq(0), in_use.eq(0)]
        with m.Elif(write.en):
            m.d.sync += cutting.eq(1)
        return read.data, 3
