"""The part of a binary matrix that is on chip, and the row operations on it."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import xor
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import increment

TABLE_BITS = 4
"""Pivots that share a table. A LUT RAM has 2^4 words."""


class Strip(wiring.Component):
    """Holds `rows` by `width` bits, and adds sums of `panel` pivot rows to one row each cycle.

    It is the method of four Russians: each few pivot rows have a table of all their sums, so a row
    needs only a word of each table. A table is filled through the same adders, a word a cycle.

    Use one input at a time, and let `busy` fall before turning to another.

    Ports:
        load: For each row in order, its `lanes` columns in the given `group`.
        take: A `row`. If it is a `pivot`, it enters the tables as that of a `column` of the panel;
            these must ascend. Otherwise it appears on `o`.
        coefficients: For each row in order, which of the panel's pivots to add to it.
        updated: Each row's new value, two cycles after its coefficients.
    """

    load: stream.Interface
    take: stream.Interface
    coefficients: stream.Interface
    updated: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, rows: int, width: int, panel: int, lanes: int) -> None:
        self.rows, self.width, self.panel, self.lanes = rows, width, panel, lanes
        self.bits = min(TABLE_BITS, panel)
        load = data.StructLayout({"data": lanes, "group": range(width // lanes)})
        take = data.StructLayout({"row": range(rows), "pivot": 1, "column": range(panel)})
        super().__init__(
            {
                "load": In(stream.Signature(load)),
                "take": In(stream.Signature(take)),
                "coefficients": In(stream.Signature(panel)),
                "updated": Out(stream.Signature(width, always_ready=True)),
                "o": Out(stream.Signature(width)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        groups, take = self.width // self.lanes, self.take.payload
        m.submodules.words = words = ram(self.width, self.rows, zero_in_reset=True)
        read, write = words.read_port(), words.write_port(granularity=self.lanes)

        # First cycle: read the row. A pivot is read once for each sum of its table's earlier ones.
        row, earlier = Signal(range(self.rows)), Signal(self.bits)
        split = self.bits.bit_length() - 1
        own, table = (1 << take.column[:split])[: self.bits], take.column[split:]
        entering, last_sum = self.take.valid & take.pivot, earlier == own - 1
        m.d.comb += [
            self.load.ready.eq(1),
            self.coefficients.ready.eq(1),
            self.take.ready.eq(read.en & (last_sum | ~entering)),
            read.addr.eq(Mux(self.take.valid, take.row, row)),
            read.en.eq(self.o.ready | ~self.o.valid),
            self.o.payload.eq(read.data),
        ]
        with m.If(self.load.valid | self.coefficients.valid):
            increment(m, row, self.rows)
        with m.If(read.en):
            m.d.sync += self.o.valid.eq(self.take.valid & ~take.pivot)

        address, coefficients = Signal.like(row), Signal(self.panel, reset_less=True)
        entry, entry_table = Signal(self.bits), Signal.like(table)
        pivoting, adding = Signal(), Signal()
        m.d.sync += [
            address.eq(read.addr),
            coefficients.eq(self.coefficients.payload),
            pivoting.eq(entering),
            adding.eq(self.coefficients.valid),
            entry.eq(own | earlier),
            entry_table.eq(table),
        ]
        with m.If(entering):
            m.d.sync += [
                coefficients.eq(earlier << table * self.bits),
                earlier.eq(Mux(last_sum, 0, earlier + 1)),
            ]

        # Second cycle: work out its new value. A loaded row has nothing to read, and starts here.
        result = Signal(self.width)
        filled, place = Signal(self.panel // self.bits), Signal(self.bits)
        m.d.sync += [
            write.addr.eq(address),
            write.en.eq(Mux(adding, 2**groups - 1, 0)),
            self.updated.valid.eq(adding),
            filled.eq(Mux(pivoting, 1 << entry_table, 0)),
            place.eq(entry),
        ]
        sums = self._tables(m, coefficients, result, filled, place)
        with m.If(pivoting | adding):
            m.d.sync += result.eq(xor([read.data, *sums]))
        with m.Elif(self.load.valid):
            m.d.sync += result.eq(Cat([self.load.payload.data] * groups))
            m.d.sync += [write.addr.eq(row), write.en.eq(1 << self.load.payload.group)]
        with m.Else():  # The empty sum.
            m.d.sync += [result.eq(0), filled.eq(-1), place.eq(0)]

        # Third cycle: write it back, or into its table.
        m.d.comb += [
            write.data.eq(result),
            self.updated.payload.eq(result),
            self.busy.eq(pivoting | adding | write.en.any() | self.o.valid),
        ]
        return m

    def _tables(
        self, m: Module, coefficients: Value, word: Value, filled: Value, place: Value
    ) -> list[Value]:
        """Each table's word for `coefficients`. Those that are `filled` get `word` at `place`."""
        sums: list[Value] = []
        for k in range(len(filled)):
            m.submodules[f"table_{k}"] = table = ram(self.width, 2**self.bits, zero_in_reset=True)
            read, write = table.read_port(domain="comb"), table.write_port()
            m.d.comb += [
                read.addr.eq(coefficients.word_select(k, self.bits)),
                write.en.eq(filled[k]),
                write.addr.eq(place),
                write.data.eq(word),
            ]
            sums.append(read.data)
        return sums
