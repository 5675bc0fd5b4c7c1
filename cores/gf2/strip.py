"""The part of a binary matrix that is on chip, and the row operations on it."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.gf import xor
from litepqc.cores.ram import ram
from litepqc.cores.streams import count, fires


class RowBank:
    """Registers for the last `height` rows pushed, oldest first, and the array that sums them."""

    def __init__(self, height: int, width: int, name: str) -> None:
        self.rows = [Signal(width, name=f"{name}_{j}", reset_less=True) for j in range(height)]

    def push(self, m: Module, row: Value) -> None:
        m.d.sync += [old.eq(new) for old, new in zip(self.rows, [*self.rows[1:], row], strict=True)]

    def combine(self, coefficients: Value) -> Value:
        return xor(Mux(coefficients[j], row, 0) for j, row in enumerate(self.rows))


class Strip(wiring.Component):
    """Holds `rows` by `width` bits, and adds sums of `panel` pivot rows to one row each cycle.

    Use one input at a time, and let `busy` fall before turning to another.

    Ports:
        load: For each row in order, its `lanes` columns in the given `group`.
        take: A `row`. If it is a `pivot` it moves to the pivot registers, leaving zeros behind.
            Otherwise it appears on `o`.
        coefficients: For each row in order, which of the last `panel` pivots to add to it.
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
        load = data.StructLayout({"data": lanes, "group": range(width // lanes)})
        take = data.StructLayout({"row": range(rows), "pivot": 1})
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
        groups = self.width // self.lanes
        m.submodules.words = words = ram(self.width, self.rows)
        read, write = words.read_port(), words.write_port(granularity=self.lanes)
        pivots = RowBank(self.panel, self.width, "pivot")

        # First cycle: read the row.
        row = Signal(range(self.rows))
        m.d.comb += [
            self.load.ready.eq(1),
            self.coefficients.ready.eq(1),
            self.take.ready.eq(self.o.ready | ~self.o.valid),
            read.addr.eq(Mux(self.take.valid, self.take.payload.row, row)),
            read.en.eq(self.take.ready),
            self.o.payload.eq(read.data),
        ]
        with m.If(self.load.valid | self.coefficients.valid):
            count(m, row, self.rows)
        with m.If(self.take.ready):
            m.d.sync += self.o.valid.eq(self.take.valid & ~self.take.payload.pivot)

        address, coefficients = Signal.like(row), Signal(self.panel, reset_less=True)
        pivoting, adding = Signal(), Signal()
        m.d.sync += [
            address.eq(read.addr),
            coefficients.eq(self.coefficients.payload),
            pivoting.eq(fires(self.take) & self.take.payload.pivot),
            adding.eq(self.coefficients.valid),
        ]

        # Second cycle: work out its new value. A loaded row has nothing to read, and starts here.
        result = Signal(self.width, reset_less=True)
        m.d.sync += [
            write.addr.eq(address),
            write.en.eq(Mux(pivoting | adding, 2**groups - 1, 0)),
            self.updated.valid.eq(adding),
        ]
        with m.If(pivoting):
            pivots.push(m, read.data)
            m.d.sync += result.eq(0)
        with m.Elif(adding):
            m.d.sync += result.eq(read.data ^ pivots.combine(coefficients))
        with m.Else():
            m.d.sync += result.eq(Cat([self.load.payload.data] * groups))
        with m.If(self.load.valid):
            m.d.sync += [write.addr.eq(row), write.en.eq(1 << self.load.payload.group)]

        # Third cycle: write it back.
        m.d.comb += [
            write.data.eq(result),
            self.updated.payload.eq(result),
            self.busy.eq(pivoting | adding | write.en.any() | self.o.valid),
        ]
        return m
