"""Gaussian elimination over GF(2^m), one column at a time."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.field.gf import Field, Planes, planes, scale
from litepqc.cores.mceliece.field.gf_vector import Shape, VectorRam, add
from litepqc.cores.mceliece.field.inverter import Inverter


class Systemizer(wiring.Component):
    """Brings a t × (t + 1) matrix to the form (I | x), with `lanes` multipliers.

    Each column is reduced as it arrives, so elimination overlaps whatever makes the columns. A
    reduced column c chooses its pivot p among the rows not yet used, and leaves the *record*
    r = (c + e_p) / c_p. The step v ← v + v_p·r takes c to the unit vector e_p, and is replayed on
    every later column v. Rows never move: a pivot is only an address, so a zero on the diagonal
    costs no time.

    With w = `shape.words`, column j < t takes j(w + 1) + 3w + m + 4 cycles, whatever the values.

    Ports:
        i: The t + 1 columns, each a vector of t elements in w words (see `gf_vector`).
        o: The t elements of x, one every other cycle. They mean nothing if `singular`.
        singular: Whether the first t columns are dependent. Valid from the first word of `o` until
            the next word of `i`.
    """

    i: stream.Interface
    o: stream.Interface
    singular: Signal

    def __init__(self, field: Field, t: int, lanes: int) -> None:
        self.field, self.t = field, t
        self.shape = Shape(field, t, lanes)
        self.longest_pause = (t + 3) * (self.shape.words + 1) + field.m
        super().__init__(
            {
                "i": In(stream.Signature(self.shape.layout)),
                "o": Out(stream.Signature(field.m)),
                "singular": Out(1),
            }
        )

        self._column = Signal(range(t + 1))
        self._step = Signal(range(t))
        self._word = Signal(range(self.shape.words))
        self._pivot = Signal(range(t))  # The pivot of column `step`, a cycle after that changes.
        self._scalar = Signal(field.m, reset_less=True)
        # What the datapath does in this cycle.
        self._fetching = Signal()
        self._searching = Signal()
        self._choosing = Signal()
        self._recording = Signal()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        shape, t = self.shape, self.t
        column, step, word, pivot = self._column, self._step, self._word, self._pivot

        m.submodules.inverter = inverter = Inverter(self.field, pipelined=False)
        m.submodules.vector = vector = VectorRam(shape)
        unit = Signal(shape.lanes)  # This word of e_p.
        with m.If(word == shape.word_of(pivot)):
            m.d.comb += unit.eq(1 << shape.lane_of(pivot))
        self._choose_pivots(m, vector.word, unit)
        scaled = self._scale_records(m, [vector.word[0] ^ unit, *vector.word[1:]])

        at_pivot = shape.element(vector.word, pivot)
        m.d.comb += [
            vector.address.eq(word),
            vector.new.eq(Mux(self.i.ready, self.i.payload, Cat(add(vector.word, scaled)))),
            inverter.i.payload.eq(at_pivot),
            self.o.payload.eq(self._scalar),
        ]

        with m.FSM():
            with m.State("LOAD"):
                m.d.comb += [self.i.ready.eq(1), vector.write.eq(self.i.valid)]
                with m.If(self.i.valid), m.If(increment(m, word, shape.words)):
                    m.next = "READ RECORD"

            # The records' RAM runs two words ahead of the multipliers.
            with m.State("READ RECORD"):
                m.d.comb += self._fetching.eq(1)
                m.next = "HOLD RECORD"

            with m.State("HOLD RECORD"):
                m.d.comb += self._fetching.eq(1)
                m.next = "BEGIN STEP"
                with m.If(column == 0):
                    m.next = "SEARCH"

            with m.State("BEGIN STEP"):
                m.d.comb += vector.address.eq(shape.word_of(pivot))
                m.d.sync += self._scalar.eq(at_pivot)
                increment(m, step, t)
                m.next = "REPLAY"

            with m.State("REPLAY"):
                m.d.comb += [self._fetching.eq(1), vector.write.eq(1)]
                with m.If(increment(m, word, shape.words)):
                    with m.If(step == 0):
                        m.next = "LOOK UP"
                    with m.Elif(step == column):
                        m.next = "SEARCH"
                    with m.Else():
                        m.next = "BEGIN STEP"

            with m.State("SEARCH"):
                m.d.comb += self._searching.eq(1)
                with m.If(increment(m, word, shape.words)):
                    m.next = "CHOOSE"

            with m.State("CHOOSE"):
                m.d.comb += self._choosing.eq(1)
                m.next = "INVERT"

            with m.State("INVERT"):
                m.d.comb += [vector.address.eq(shape.word_of(pivot)), inverter.i.valid.eq(1)]
                m.next = "AWAIT INVERSE"

            with m.State("AWAIT INVERSE"):
                m.d.comb += inverter.o.ready.eq(1)
                m.d.sync += self._scalar.eq(inverter.o.payload)
                with m.If(inverter.o.valid):
                    m.next = "RECORD"

            with m.State("RECORD"):
                m.d.comb += self._recording.eq(1)
                with m.If(increment(m, word, shape.words)):
                    m.d.sync += [column.eq(column + 1), step.eq(0)]
                    m.next = "LOAD"

            # x_j is the last column's entry in the pivot row of column j.
            with m.State("LOOK UP"):
                m.d.comb += vector.address.eq(shape.word_of(pivot))
                m.d.sync += self._scalar.eq(at_pivot)
                increment(m, step, t)
                m.next = "OUTPUT"

            with m.State("OUTPUT"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready):
                    m.next = "LOOK UP"
                    with m.If(step == 0):
                        m.d.sync += column.eq(0)
                        m.next = "LOAD"

        return m

    def _choose_pivots(self, m: Module, entries: Planes, unit: Value) -> None:
        """Finds an unused row whose entry is not zero, and remembers it for its column."""
        shape, word = self.shape, self._word
        starting = fires(self.i) & (self._column == 0)

        m.submodules.unused = unused = memory.Memory(shape=shape.lanes, depth=shape.words, init=[])
        free, mark = unused.read_port(domain="comb"), unused.write_port()
        last_rows = Const((1 << self.t - shape.lanes * (shape.words - 1)) - 1, shape.lanes)
        rows = Mux(word == shape.words - 1, last_rows, (1 << shape.lanes) - 1)
        m.d.comb += [
            free.addr.eq(word),
            mark.addr.eq(word),
            mark.data.eq(Mux(self._recording, free.data & ~unit, rows)),
            mark.en.eq(self._recording | starting),
        ]

        usable = free.data & any_of(entries)
        candidates = Signal(shape.lanes)
        their_word = Signal.like(word)
        with m.If(self._searching & usable.any()):
            m.d.sync += [candidates.eq(usable), their_word.eq(word)]
        choice = Signal(range(shape.lanes))
        for index in range(shape.lanes):
            with m.If(candidates[index]):
                m.d.comb += choice.eq(index)

        m.submodules.pivots = pivots = memory.Memory(shape=len(self._pivot), depth=self.t, init=[])
        recall, store = pivots.read_port(domain="comb"), pivots.write_port()
        m.d.comb += [
            recall.addr.eq(self._step),
            store.addr.eq(self._step),
            store.data.eq(Cat(choice, their_word)),
            store.en.eq(self._choosing),
        ]
        m.d.sync += self._pivot.eq(Mux(self._choosing, store.data, recall.data))

        with m.If(self._choosing):
            m.d.sync += [candidates.eq(0), self.singular.eq(self.singular | (candidates == 0))]
        with m.If(starting):
            m.d.sync += self.singular.eq(0)

    def _scale_records(self, m: Module, unscaled: Planes) -> Planes:
        """The scalar times the next word of the records, or a cycle later times a new record's."""
        depth = self.t * self.shape.words
        m.submodules.records = records = ram(self.shape.layout.size, depth)
        read, write = records.read_port(), records.write_port()

        operand = Signal(self.shape.layout, reset_less=True)
        with m.If(self._fetching | self._recording):
            m.d.sync += operand.eq(Mux(self._recording, Cat(unscaled), read.data))
        scaled = scale(m, self.field, self._scalar, planes(operand))

        m.d.comb += [read.en.eq(self._fetching), write.data.eq(Cat(scaled))]
        m.d.sync += write.en.eq(self._recording)
        with m.If(self.i.ready):
            m.d.sync += read.addr.eq(0)
        with m.Elif(self._fetching):
            m.d.sync += read.addr.eq(read.addr + 1)
        with m.If(write.en):
            increment(m, write.addr, depth)
        return scaled
