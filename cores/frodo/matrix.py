"""All of FrodoKEM's arithmetic on matrices, as jobs for the multipliers."""

from typing import Any, cast

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.streams import Buffer, Pack, fires, forward, gate
from litepqc.cores.frodo.multipliers import Multipliers
from litepqc.cores.frodo.packing import Packer, Unpacker
from litepqc.cores.frodo.params import SECRET_BITS, SIDE, Lattice
from litepqc.cores.frodo.profiles import Tile
from litepqc.cores.frodo.tiles import cut_into_tiles, tile_stream


class Action(enum.Enum, shape=3):
    SET = 0
    """The place becomes the matrix that comes in."""
    ADD = 1
    SUBTRACT = 2
    READ = 3
    """The place goes out on `o`. A small one may wait there whole, through later jobs."""
    PACK = 4
    """The place goes out on `packed_o`."""
    SECRET_TIMES_A = 5
    """WIDE gains the secret times A, and CORNER the secret times the n by 8 that comes in."""
    A_TIMES_SECRET = 6
    """TALL gains A times the transposed secret."""
    DECRYPT = 7
    """A square becomes the 8 by n that comes in, times the transposed secret."""


class Place(enum.Enum, shape=3):
    """A matrix among the sums. WIDE and CORNER lie over the other three, and TALL over two."""

    WIDE = 0
    """8 by n."""
    CORNER = 1
    """8 by 8."""
    TALL = 2
    """n by 8."""
    SQUARE = 3
    """8 by 8."""
    OTHER_SQUARE = 4


JOB = data.StructLayout({"action": Action, "place": Place})


class Matrix(wiring.Component):
    """Does one `job` at a time, at a word or a tile in each cycle, whatever their values.

    Matrices move row by row, in words of `tile.lanes` entries of 16 bits. An entry of the secret
    has 5 bits, or all 16 if it is to be `masked`.

    Ports:
        secrets: The secret, an 8 by n matrix. It must not come while a product is `busy`.
        i, packed_i: The matrix that comes in, on either.
        a: The tiles of A.
        o, packed_o: The matrix that goes out. One must be empty before a job uses the other.
    """

    job: stream.Interface
    secrets: stream.Interface
    i: stream.Interface
    packed_i: stream.Interface
    a: stream.Interface
    o: stream.Interface
    packed_o: stream.Interface
    busy: Signal

    def __init__(self, lattice: Lattice, tile: Tile, *, masked: bool = False) -> None:
        self.lattice, self.tile = lattice, tile
        self._multipliers = Multipliers(lattice.n, tile, 16 if masked else SECRET_BITS)
        self._reading, self._taking_a = Signal(name="reading"), Signal(name="taking_a")
        words = stream.Signature(tile.word_bits)
        self.longest_pause = 32
        super().__init__(
            {
                "job": In(stream.Signature(JOB)),
                "secrets": In(words),
                "i": In(words),
                "packed_i": In(words),
                "a": In(tile_stream(tile)),
                "o": Out(words),
                "packed_o": Out(words),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.multipliers = multipliers = self._multipliers
        forward(m, self.secrets, multipliers.secrets)
        job: Any = Signal(JOB)
        running = Signal()
        m.d.sync += self.busy.eq(running | multipliers.busy)
        m.d.comb += self.job.ready.eq(~self.busy)
        inner, outer = self._count(m, running)
        with m.If(fires(self.job)):
            m.d.sync += [job.eq(self.job.payload), running.eq(1), self.busy.eq(1)]
            self._set_mode(m, self.job.payload.action)

        self._describe_step(m, job, inner, outer)
        self._feed(m, job.action, running, inner, room=self._drain(m))
        return m

    def _loops(self, action: Action, place: Place) -> tuple[range, range]:
        """The inner and the outer loop of a job. `_describe_step` gives them their meanings."""
        n, rows, lanes = self.lattice.n, self.tile.rows, self.tile.lanes
        columns, addresses, banks = n // lanes, (n + SIDE) // lanes, range(SIDE)
        first_row = SIDE if place is Place.OTHER_SQUARE else 0
        match action, place:
            case Action.SECRET_TIMES_A, _:
                return range(addresses), range(0, n, rows)
            case Action.A_TIMES_SECRET, _:
                return range(columns), range(0, n, rows)
            case Action.DECRYPT, _:
                return range(columns), range(first_row, first_row + SIDE)
            case _, Place.WIDE:
                return range(columns), banks
            case _, Place.CORNER:
                return range(columns, addresses), banks
            case _, Place.TALL:
                return banks, range(columns)
            case _:
                return banks, range(first_row // lanes, (first_row + SIDE) // lanes)

    def _count(self, m: Module, running: Signal) -> tuple[Signal, Signal]:
        """The counters of the two loops, which end `running`."""
        inner_shape = range(max(self._multipliers.addresses, SIDE))
        inner, inner_first, inner_last = (Signal(inner_shape) for _ in range(3))
        outer, outer_last = (Signal(range(self.lattice.n)) for _ in range(2))
        stride = Signal(range(self.tile.rows + 1))
        with m.If(self._multipliers.step.valid):
            m.d.sync += inner.eq(inner + 1)
            with m.If(inner == inner_last):
                m.d.sync += [inner.eq(inner_first), outer.eq(outer + stride)]
                m.d.sync += running.eq(outer != outer_last)

        with m.If(fires(self.job)), m.Switch(self.job.payload):
            for action in Action:
                for place in Place:
                    inners, outers = self._loops(action, place)
                    with m.Case(JOB.const({"action": action, "place": place})):
                        m.d.sync += [
                            *(each.eq(inners[0]) for each in (inner, inner_first)),
                            inner_last.eq(inners[-1]),
                            outer.eq(outers[0]),
                            outer_last.eq(outers[-1]),
                            stride.eq(outers.step),
                        ]
        return inner, outer

    def _set_mode(self, m: Module, action: Any) -> None:  # noqa: ANN401 - a view
        mode = self._multipliers.mode
        adds, subtracts = (
            action.as_value().matches(Action.SET, Action.ADD),
            action == Action.SUBTRACT,
        )
        m.d.sync += [
            mode.by_rows.eq(action.as_value().matches(Action.A_TIMES_SECRET, Action.DECRYPT)),
            mode.unit.eq(Cat(adds | subtracts, subtracts)),
            self._reading.eq(action.as_value().matches(Action.READ, Action.PACK)),
            self._taking_a.eq(
                action.as_value().matches(Action.SECRET_TIMES_A, Action.A_TIMES_SECRET)
            ),
            mode.fresh.eq(action.as_value().matches(Action.SET, Action.DECRYPT)),
        ]

    def _describe_step(self, m: Module, job: Any, inner: Value, outer: Value) -> None:  # noqa: ANN401
        step, low = self._multipliers.step.payload, exact_log2(self.tile.lanes)
        word, lane = outer[low:], outer[:low]
        m.d.comb += [step.first.eq(1), step.write.eq(-1)]
        with m.If(job.action == Action.SECRET_TIMES_A):
            m.d.comb += [step.address.eq(inner), step.column.eq(word)]
            m.d.comb += step.group.eq(lane >> exact_log2(self.tile.rows))
        with m.Elif(self._multipliers.mode.by_rows):
            rows = Mux(job.action == Action.DECRYPT, 1, 2**self.tile.rows - 1)
            m.d.comb += [step.address.eq(word), step.column.eq(inner), step.rows.eq(rows << lane)]
            m.d.comb += step.first.eq((inner == 0) & (lane == 0))
        with m.Else():
            row_in_each_bank = job.place.as_value().matches(Place.WIDE, Place.CORNER)
            m.d.comb += [
                step.address.eq(Mux(row_in_each_bank, inner, outer)),
                step.bank.eq(Mux(row_in_each_bank, outer, inner)),
                step.read.eq(self._reading),
                step.write.eq(~step.read << step.bank),
            ]

    def _feed(self, m: Module, action: Any, running: Value, inner: Value, room: Value) -> None:  # noqa: ANN401
        """Takes a step whenever there is a tile for it, or `room` for the word that it reads."""
        tile, step = self.tile, self._multipliers.step
        m.submodules.unpacker = unpacker = Unpacker(self.lattice, tile.lanes)
        m.submodules.words = words = Buffer(tile.word_bits)
        forward(m, self.packed_i, unpacker.i)
        m.d.comb += [
            words.i.valid.eq(self.i.valid | unpacker.o.valid),
            words.i.payload.eq(Mux(self.i.valid, self.i.payload, unpacker.o.payload)),
            *(port.ready.eq(words.i.ready) for port in (self.i, unpacker.o)),
        ]

        # Each row of the public key is eight more columns of the same row of A.
        m.submodules.key_rows = key_rows = Pack(tile.word_bits, tile.rows * SIDE // tile.lanes)
        more_columns, beyond_a = cut_into_tiles(m, key_rows.o, tile), Signal()
        gate(m, words.o, key_rows.i, running & (action == Action.SECRET_TIMES_A))
        ends = self._multipliers.columns - 1, self._multipliers.addresses - 1
        with m.If(step.valid & (action == Action.SECRET_TIMES_A) & inner.matches(*ends)):
            m.d.sync += beyond_a.eq(~beyond_a)

        def take(source: stream.Interface, payload: Any) -> None:  # noqa: ANN401
            m.d.comb += [step.valid.eq(running & source.valid), step.payload.tile.eq(payload)]
            with m.If(running):
                m.d.comb += source.ready.eq(1)

        with m.If(beyond_a):
            take(more_columns, more_columns.payload)
        with m.Elif(self._taking_a):
            take(self.a, self.a.payload)
        with m.Else():
            m.d.comb += step.payload.tile.eq(words.o.payload.replicate(tile.rows))
            with m.If(self._reading):
                m.d.comb += step.valid.eq(running & room)
            with m.Else():
                take(words.o, words.o.payload.replicate(tile.rows))

    def _drain(self, m: Module) -> Value:
        """Queues the words that are read. Returns whether there is room for one more."""
        step, read, depth = self._multipliers.step, self._multipliers.o, SIDE**2 // self.tile.lanes
        m.submodules.queue = queue = SyncFIFOBuffered(width=self.tile.word_bits, depth=depth + 1)
        m.submodules.packer = packer = Packer(self.lattice, self.tile.lanes)
        m.submodules.packed = packed = Buffer(self.tile.word_bits)
        m.d.comb += [queue.w_en.eq(read.valid), queue.w_data.eq(read.payload)]
        queued, packing = cast(stream.Interface, queue.r_stream), Signal()
        with m.If(
            fires(self.job) & self.job.payload.action.as_value().matches(Action.READ, Action.PACK)
        ):
            m.d.sync += packing.eq(self.job.payload.action == Action.PACK)
        gate(m, queued, packer.i, packing)
        gate(m, queued, self.o, ~packing)
        forward(m, packer.o, packed.i)
        forward(m, packed.o, self.packed_o)

        owed, asking = Signal(range(depth + 1)), step.valid & self._reading
        with m.If(asking != fires(queued)):
            m.d.sync += owed.eq(owed + Mux(asking, 1, -1))
        return ~owed[-1]
