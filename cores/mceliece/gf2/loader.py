"""Brings each strip's columns on chip."""

from amaranth import Module, Signal, Value, signed
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import delayed, fires, increment
from litepqc.cores.mceliece.gf2.geometry import Geometry
from litepqc.cores.mceliece.gf2.strip import LOAD_DELAY


def column_number(geometry: Geometry) -> wiring.Signature:
    """A stream of columns, which may lie a little outside the matrix on either side."""
    return stream.Signature(signed((geometry.columns + geometry.strip).bit_length() + 1))


class Loader(wiring.Component):
    """Asks for the columns of one strip after another, a group of `lanes` at a time.

    If the geometry is `buffered`, it gathers each strip in a RAM, and begins as soon as the last
    has left. Only the first waits to be wanted, and a right one that the swaps may yet change.

    Ports:
        rewind: High to go back to the first strip. It must not be `busy`.
        fill: Loads the next strip, and is taken with its last word.
        request: The columns of a group.
        i: That group's rows.
        o: For each of the strip's rows, the number of a group of `width` columns.
        columns: Their bits, `LOAD_DELAY` cycles later.
        busy: High while it gathers a strip that is not yet wanted.
    """

    rewind: Signal
    fill: stream.Interface
    request: stream.Interface
    i: stream.Interface
    o: stream.Interface
    columns: Signal
    busy: Signal

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = g = geometry
        self.width = g.strip if g.buffered else g.lanes
        super().__init__(
            {
                "rewind": In(1),
                "fill": In(stream.Signature(0)),
                "request": Out(column_number(g)),
                "i": In(stream.Signature(g.lanes)),
                "o": Out(stream.Signature(range(g.strip // self.width), always_ready=True)),
                "columns": Out(self.width),
                "busy": Out(1),
            }
        )
        self._row, self._group = Signal(range(g.rows)), Signal(range(g.strip // g.lanes))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        g, column, right = self.geometry, self.request.payload, Signal()
        lane, wanted, gathered = Signal(range(g.lanes)), Signal(), Signal()
        # The column stands still while a group is loaded, so these may be a cycle late.
        ends_left = delayed(m, ~right & (column == g.left_end))
        ends_matrix = delayed(m, right & (column >= g.columns))

        with m.FSM():
            with m.State("REQUEST"):
                m.d.comb += self.request.valid.eq(wanted)
                with m.If(fires(self.request)), m.If(increment(m, lane, g.lanes)):
                    m.next = "LOAD"
            with m.State("LOAD"):
                m.d.comb += self.i.ready.eq(1)
                with m.If(self.i.valid), m.If(increment(m, self._row, g.rows)):
                    m.next = "REQUEST"
                    full = increment(m, self._group, g.strip // g.lanes)
                    m.d.comb += gathered.eq(full | ends_matrix)

        with m.If(fires(self.request)):
            m.d.sync += column.eq(column + 1)
            for before, after in g.jumps.items():
                with m.If(~right & (column == before)):
                    m.d.sync += column.eq(after)
        next_right = Signal.like(column)
        with m.If(gathered & (right | ends_left)):
            m.d.sync += [column.eq(next_right), next_right.eq(next_right - g.strip)]
            m.d.sync += [self._group.eq(0), right.eq(1)]
        with m.If(self.rewind):
            first_group, skipped = divmod(g.margin, g.lanes)
            m.d.sync += [column.eq(-skipped), self._group.eq(first_group), right.eq(0)]
            m.d.sync += next_right.eq(g.right_starts[0])

        if g.buffered:
            pauses = delayed(m, next_right < g.rows) | ends_left & (len(g.right_starts) == 1)
            self._buffer(m, wanted, gathered, pauses)
        else:
            m.d.comb += [
                wanted.eq(self.fill.valid),
                self.fill.ready.eq(gathered),
                self.o.valid.eq(fires(self.i)),
                self.o.payload.eq(self._group),
                self.columns.eq(delayed(m, self.i.payload, LOAD_DELAY)),
            ]
        return m

    def _buffer(self, m: Module, wanted: Signal, gathered: Value, pauses: Value) -> None:
        g = self.geometry
        m.submodules.words = words = ram(g.strip, g.rows, zero_in_reset=True)
        read, write = words.read_port(), words.write_port(granularity=g.lanes)
        full, ahead, row = Signal(), Signal(), Signal(range(g.rows))
        m.d.comb += [
            wanted.eq(~full & (ahead | self.fill.valid) & ~self.rewind),
            self.busy.eq(~full & ahead),
            write.en.eq(delayed(m, fires(self.i) << self._group, reset=True)),
            write.addr.eq(delayed(m, self._row)),
            write.data.eq(delayed(m, self.i.payload, reset=True).replicate(g.strip // g.lanes)),
            read.addr.eq(delayed(m, row, LOAD_DELAY)),
            self.columns.eq(read.data),
        ]
        m.d.sync += [self.o.valid.eq(0), self.fill.ready.eq(0)]
        with m.If(gathered):
            m.d.sync += [full.eq(1), ahead.eq(~pauses)]
        with m.If(self.fill.ready):
            m.d.sync += full.eq(0)
        with m.Elif(full & self.fill.valid):
            m.d.sync += [self.o.valid.eq(1), self.fill.ready.eq(increment(m, row, g.rows))]
        with m.If(self.rewind):
            m.d.sync += [full.eq(0), ahead.eq(0)]
