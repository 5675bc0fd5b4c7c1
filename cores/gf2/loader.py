"""Brings each strip's columns on chip."""

from amaranth import Module, Signal, signed
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.gf2.geometry import Geometry
from litepqc.cores.streams import count, fires


def column_number(geometry: Geometry) -> wiring.Signature:
    """A stream of columns, which may lie a little outside the matrix on either side."""
    return stream.Signature(signed((geometry.columns + geometry.strip).bit_length() + 1))


class Loader(wiring.Component):
    """Asks for the columns of one strip after another, a group of `lanes` at a time.

    Ports:
        rewind: High to go back to the first strip.
        fill: Loads the next strip, and is taken with its last row.
        request: The columns of a group.
        row: A word for each of that group's rows, as they arrive.
        group: Its place in the strip.
    """

    rewind: Signal
    fill: stream.Interface
    request: stream.Interface
    row: stream.Interface
    group: Signal

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        super().__init__(
            {
                "rewind": In(1),
                "fill": In(stream.Signature(0)),
                "request": Out(column_number(geometry)),
                "row": In(stream.Signature(0)),
                "group": Out(range(geometry.strip // geometry.lanes)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        g, column, right = self.geometry, self.request.payload, Signal()
        lane, row = Signal(range(g.lanes)), Signal(range(g.rows))

        with m.FSM():
            with m.State("REQUEST"):
                m.d.comb += self.request.valid.eq(self.fill.valid)
                with m.If(fires(self.request)), m.If(count(m, lane, g.lanes)):
                    m.next = "LOAD"
            with m.State("LOAD"):
                m.d.comb += self.row.ready.eq(1)
                with m.If(self.row.valid), m.If(count(m, row, g.rows)):
                    m.next = "REQUEST"
                    full = count(m, self.group, g.strip // g.lanes)
                    m.d.comb += self.fill.ready.eq(full | right & (column >= g.columns))

        with m.If(fires(self.request)):
            m.d.sync += column.eq(column + 1)
            for before, after in g.jumps.items():
                with m.If(~right & (column == before)):
                    m.d.sync += [column.eq(after), right.eq(before == g.left_end - 1)]
        with m.If(self.rewind):
            first_group, skipped = divmod(g.margin, g.lanes)
            m.d.sync += [column.eq(-skipped), self.group.eq(first_group), right.eq(0)]
        return m
