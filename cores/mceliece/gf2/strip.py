"""The part of a binary matrix that is on chip, and the row operations on it."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import xor
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import delayed, increment

TABLE_BITS = 4
"""Pivots that share a table. A LUT RAM has 2^4 words."""

_READ = 3
"""Cycles from an order until it reads the RAMs: one to find its row, and two to cross the chip."""
LOAD_DELAY = _READ + 1
"""Cycles from an order to `load` until its `columns` are due."""
LATENCY = _READ + 2
"""Cycles from an order until its row is on `o`."""


class Strip(wiring.Component):
    """Holds `rows` by `width` bits, and adds sums of `panel` pivot rows to one row each cycle.

    It is the method of four Russians: each few pivot rows have a table of all their sums, so a row
    needs only a word of each table. A table is filled through the same adders, a word a cycle.

    A strip may span the chip, so no order can be held up once it is given. Give one kind at a
    time, and let `busy` fall before turning to another.

    Ports:
        pivot: The `row` that is the pivot of a `column`.
        load: Orders the next row to take `columns` in place of this group of `lanes`.
        columns: They are due `LOAD_DELAY` cycles after the order.
        enter: Orders the pivot rows of this panel into the tables. It is taken with the last.
        coefficients: Orders the next row to gain these of the panel's pivot rows.
        take: Orders the pivot row of this column, as it is.
        o: The row that an order leaves, `LATENCY` cycles after it.
    """

    pivot: stream.Interface
    load: stream.Interface
    columns: Signal
    enter: stream.Interface
    coefficients: stream.Interface
    take: stream.Interface
    o: Signal
    busy: Signal

    def __init__(self, rows: int, width: int, panel: int, lanes: int) -> None:
        self.rows, self.width, self.panel, self.lanes = rows, width, panel, lanes
        self.bits, self.pivots = min(TABLE_BITS, panel), rows + -rows % panel
        pivot = data.StructLayout({"column": range(self.pivots), "row": range(rows)})
        super().__init__(
            {
                "pivot": In(stream.Signature(pivot, always_ready=True)),
                "load": In(stream.Signature(range(width // lanes), always_ready=True)),
                "columns": In(lanes),
                "enter": In(stream.Signature(range(self.pivots // panel))),
                "coefficients": In(stream.Signature(panel, always_ready=True)),
                "take": In(stream.Signature(range(self.pivots), always_ready=True)),
                "o": Out(width),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, entering = Module(), self.enter.valid
        table, entry, newest, earlier = self._fill_order(m)
        column = Mux(entering, Cat(newest, table, self.enter.payload), self.take.payload)
        in_order = self.load.valid | self.coefficients.valid
        row = delayed(m, self._row(m, in_order, column), _READ - 1)
        given, earlier_orders = in_order | entering | self.take.valid, Signal(LOAD_DELAY)
        m.d.sync += earlier_orders.eq(Cat(given, earlier_orders))
        m.d.comb += self.busy.eq(earlier_orders[:2].any())

        coefficients = Signal(self.panel)
        with m.If(entering):
            m.d.comb += coefficients.eq(earlier << table * self.bits)
        with m.Elif(self.coefficients.valid):
            m.d.comb += coefficients.eq(self.coefficients.payload)

        # While there is no order, `o` is the empty sum, and each table takes it as its word 0.
        tables, groups = self.panel // self.bits, self.width // self.lanes
        filled, loaded = Signal(tables), Signal(groups)
        m.d.comb += [
            filled.eq(Mux(entering, 1 << table, (~given).replicate(tables))),
            loaded.eq(self.load.valid << self.load.payload),
        ]
        sums = self._tables(
            m,
            delayed(m, coefficients, _READ),
            delayed(m, filled, LATENCY),
            delayed(m, Mux(entering, entry, 0), LATENCY),
        )

        m.submodules.words = words = ram(self.width, self.rows, zero_in_reset=True)
        read, write = words.read_port(), words.write_port()
        m.d.comb += [
            read.addr.eq(row),
            write.addr.eq(delayed(m, row, LATENCY - _READ)),
            write.en.eq(delayed(m, in_order, LATENCY, reset=True)),
            write.data.eq(self.o),
        ]
        old = Cat(
            Mux(is_loaded, self.columns, read.data.word_select(k, self.lanes))
            for k, is_loaded in enumerate(delayed(m, loaded, LOAD_DELAY))
        )
        new, idle = delayed(m, xor(sums)) ^ old, ~earlier_orders[-1]
        m.d.comb += self.o.eq(delayed(m, Mux(idle, 0, new)))
        return m

    def _row(self, m: Module, in_order: Value, column: Value) -> Value:
        """A cycle later: the next row if that is `in_order`, or else the pivot of `column`."""
        m.submodules.pivot_rows = pivot_rows = ram(range(self.rows), self.pivots)
        read, write, row = pivot_rows.read_port(), pivot_rows.write_port(), Signal(range(self.rows))
        m.d.comb += [
            write.en.eq(self.pivot.valid),
            write.addr.eq(self.pivot.payload.column),
            write.data.eq(self.pivot.payload.row),
            read.addr.eq(column),
        ]
        with m.If(in_order):
            increment(m, row, self.rows)
        return Mux(delayed(m, in_order), delayed(m, row), read.data)

    def _fill_order(self, m: Module) -> tuple[Value, Value, Value, Value]:
        """Returns a table, an entry, and the newest pivot and the earlier entry that add up to it.

        An entry can be read three cycles after it was ordered, so short sums come first. A table
        of two pivots has too few to fill the time, and repeats one.
        """
        entries = sorted(range(1, 2**self.bits), key=int.bit_count)
        if self.bits == 2:
            entries.insert(1, entries[1])
        step, table = Signal(range(len(entries))), Signal(range(self.panel // self.bits))
        with m.If(self.enter.valid), m.If(increment(m, step, len(entries))):
            m.d.comb += self.enter.ready.eq(increment(m, table, self.panel // self.bits))

        entry, earlier, newest = Signal(self.bits), Signal(self.bits), Signal(range(self.bits))
        with m.Switch(step):
            for k, each in enumerate(entries):
                top = each.bit_length() - 1
                with m.Case(k):
                    m.d.comb += [entry.eq(each), newest.eq(top), earlier.eq(each - 2**top)]
        return table, entry, newest, earlier

    def _tables(self, m: Module, coefficients: Value, filled: Value, place: Value) -> list[Value]:
        """Each table's word for `coefficients`. Those that are `filled` get `o` at `place`."""
        sums: list[Value] = []
        for k in range(len(filled)):
            m.submodules[f"table_{k}"] = table = ram(self.width, 2**self.bits, zero_in_reset=True)
            read, write = table.read_port(domain="comb"), table.write_port()
            m.d.comb += [
                read.addr.eq(coefficients.word_select(k, self.bits)),
                write.en.eq(filled[k]),
                write.addr.eq(place),
                write.data.eq(self.o),
            ]
            sums.append(read.data)
        return sums
