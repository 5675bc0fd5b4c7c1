"""The standard's control bits for a permutation, by the looping algorithm in fixed time.

Level l sets two layers of the Beneš network: the *first*, which is layer l, and the *last*, which
is layer 2m − 2 − l. Between them lie two networks of half the size, the upper and the lower, which
are left to the next level. All 2^l networks of a level are handled as one.

A *terminal* is a switch's number above a bit for its side. What remains of π takes each terminal
of the last layer, a *position*, to one of the first, its *value*. A switch leads to the terminal of
the next level whose side is bit l of the switch's number. The number of that terminal's switch has
the half, upper or lower, in place of that bit.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.scratch import Ram, Scratch
from litepqc.cores.common.streams import fires
from litepqc.cores.mceliece.ordering.benes import next_without


class _Tour:
    """Visits all terminals, four at a time: a switch's two, then those of the one `stride` on.

    The same four numbers name the terminals that these lead to on the next level.
    """

    def __init__(self, stride: Value) -> None:
        self._stride, self._base = stride, Signal(len(stride))
        self.phase = Signal(3)
        """The side, whether it is the second switch, and the parity of the group of four."""
        self.terminal = Cat(self.phase[0], self._base | Mux(self.phase[1], stride, 0))
        self.at_end = self.terminal.all()

    def step(self, m: Module) -> None:
        m.d.sync += self.phase.eq(self.phase + 1)
        with m.If(self.phase[:2].all()):
            m.d.sync += self._base.eq(next_without(self._base, self._stride))


class ControlBits(wiring.Component):
    """Finds the control bits for a permutation of q = 2^m entries, in about (2m + 1/8) × q cycles.

    Each level is a *walk*, which sets its first layer, and a *route*, which sets its last layer
    and leaves the next level's permutation. Each takes q cycles. A layer goes out in the step after
    the one that sets it, so the timing of `o` shows nothing of the walk. The RAMs are borrowed from
    `scratch`, if there is one.

    Ports:
        i: The q entries of π. If they are no permutation, `o` gives as many bytes, of no use.
        o: Every byte of the control bits once, as `data` for an `offset`. The layers come in the
            order 0, 2m − 2, 1, 2m − 3, ..., m − 1, and `last` marks the final byte.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, m: int, *, scratch: Scratch | None = None) -> None:
        if m < 4:
            raise ValueError(f"a layer fills whole bytes only from m=4 up, not at m={m}")
        self.m, q = m, 2**m
        # For each position: its value, and the bit of the last-layer switch that led to it.
        self._entries = Ram(m + 1, q)
        # For each value: the next one on its loop. Both must go to the same half.
        self._successors = Ram(m, q)
        # For each first-layer switch: its bit, and the parity of the level that set it.
        self._marks = Ram(2, q // 2)
        if scratch:
            scratch.lend([self._entries, self._successors, self._marks])

        self._level = Signal(range(m + 1))
        self._stride = Signal(m - 1, init=1)  # 2^level, for as long as that fits.
        byte = data.StructLayout({"offset": range((2 * m - 1) * q // 16), "data": 8, "last": 1})
        self.longest_pause = 2 * 2**m
        super().__init__({"i": In(stream.Signature(m)), "o": Out(stream.Signature(byte))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.entries = self._entries
        m.submodules.successors = self._successors
        m.submodules.marks = self._marks
        level, stride = self._level, self._stride

        walk, route, send = Signal(), Signal(), Signal()  # Pulses that start each part.
        first_layer, storing = Signal(), Signal(init=1)
        # The sender comes first: its reads are the default, which the walk and the route override.
        sending = self._send(m, send, first_layer, marks_busy := Signal())
        walking = self._walk(m, walk)
        routed, entry = self._route(m, route, marks_busy)
        stored = self._store(m, fires(self.i) | routed, Mux(routed, entry, self.i.payload))
        with m.If(stored):
            m.d.sync += storing.eq(0)

        with m.FSM():
            with m.State("load"):
                m.d.comb += self.i.ready.eq(storing & ~stored)
                with m.If(~storing):
                    m.d.comb += walk.eq(1)
                    m.next = "walk"
            with m.State("walk"):
                with m.If(~walking & ~sending):
                    m.d.comb += [route.eq(1), send.eq(1)]
                    m.d.sync += storing.eq(1)
                    m.next = "route"
            with m.State("route"):
                m.d.comb += first_layer.eq(1)
                with m.If(~storing & ~sending):
                    m.d.comb += [walk.eq(~stride[-1]), send.eq(1)]
                    m.d.sync += [level.eq(level + 1), stride.eq(stride << 1)]
                    m.next = "walk"
                    with m.If(stride[-1]):
                        m.next = "innermost"
            with m.State("innermost"):  # Networks of one switch need no walk and no route.
                with m.If(~sending):
                    m.d.comb += send.eq(1)
                    m.d.sync += level.eq(level + 1)
                    m.next = "middle"
            with m.State("middle"):
                with m.If(~sending):
                    m.d.sync += [level.eq(0), stride.eq(1), storing.eq(1)]
                    m.next = "load"
        return m

    def _store(self, m: Module, valid: Value, entry: Value) -> Value:
        """Takes q entries in the order of a tour, and links the two values of each switch.

        Returns a pulse in the cycle after the last.
        """
        tour = _Tour(self._stride)
        value, is_second = entry[: self.m], valid & tour.phase[0]
        newer, older = Signal(self.m), Signal(self.m)
        was_second, done = Signal(), Signal()
        with m.If(valid):
            m.d.sync += [newer.eq(value), older.eq(newer)]
            tour.step(m)
        m.d.sync += [was_second.eq(is_second), done.eq(valid & tour.at_end)]

        self._entries.write(m, tour.terminal, entry, valid)
        self._successors.write(m, newer ^ 1, Mux(was_second, older, value), is_second | was_second)
        with m.If(self.i.ready):  # As if a level before the first had set every switch.
            self._marks.write(m, tour.terminal[1:], Cat(0, 1), valid)
        return done

    def _walk(self, m: Module, start: Value) -> Value:
        """Sets the first layer, and returns whether it is busy.

        A scan spends a cycle on each switch. At one that is still unset it pauses to go round that
        switch's loop, a cycle for each switch on it. Every switch is on one loop, so however many
        loops there are, it all takes q cycles.
        """
        switch = Signal(self.m - 1, init=2 ** (self.m - 1) - 1)
        scanning, looping = Signal(), Signal()
        busy = scanning | looping
        parity, value = self._level[0], self._successors.data
        steps = Signal(self.m)  # Reaches q/2 within a loop only if π is no permutation.

        self._successors.read(m, Mux(looping, value, Cat(0, switch)), busy)
        self._marks.write(m, value[1:], Cat(value[0], parity), looping)
        with m.If(start | busy):
            self._marks.read(m, switch + 1)

        is_set = self._marks.data[1] == parity
        is_closed = (value[1:] == switch) | steps[-1]
        move_on = scanning & is_set | looping & is_closed
        m.d.sync += [
            scanning.eq(start | move_on & ~switch.all()),
            looping.eq(busy & ~move_on),
            steps.eq(Mux(start, 0, steps + (looping & ~steps[-1]))),
        ]
        with m.If(start | move_on & ~switch.all()):
            m.d.sync += switch.eq(switch + 1)
        return busy

    def _route(self, m: Module, start: Value, marks_busy: Signal) -> tuple[Value, Value]:
        """Sends each entry to the half that the first layer picks for its value.

        Returns `valid` and an entry of the next level, which come in the order of a tour.
        """
        tour, stride = _Tour(self._stride), self._stride
        valid = Signal(7)  # Bit k: an entry was read k cycles ago.
        m.d.sync += valid.eq(Cat(start | valid[0] & ~tour.at_end, valid))
        with m.If(valid[0]):
            self._entries.read(m, tour.terminal)
            tour.step(m)

        # The two entries of a switch go to different halves, so only the first needs a look-up.
        m.d.comb += marks_busy.eq(valid[1] & tour.phase[0])
        with m.If(marks_busy):
            self._marks.read(m, self._entries.data[1 : self.m])
        value, was_crossed = Signal(self.m, reset_less=True), Signal()
        arrived, left = Signal(3), Signal(3)  # The tour's phase, as entries pass the buffer.
        crossed = Mux(arrived[0], was_crossed, value[0] ^ self._marks.data[0])
        m.d.sync += [value.eq(self._entries.data), was_crossed.eq(crossed)]

        # A buffer for two groups of four brings together the entries that go to the same half.
        m.submodules.buffer = buffer = Memory(shape=self.m, depth=8, init=[])
        write, read = buffer.write_port(), buffer.read_port(domain="comb")
        m.d.comb += [
            write.en.eq(valid[2]),
            write.addr.eq(Cat(arrived[1], arrived[0] ^ crossed, arrived[2])),
            write.data.eq(Cat(crossed, value[1:])),
            read.addr.eq(left),
        ]
        m.d.sync += [arrived.eq(arrived + valid[2]), left.eq(left + valid[6])]

        switch, half = read.data[1:], left[1]
        next_value = Cat((switch & stride).any(), switch & ~stride | Mux(half, stride, 0))
        return valid[6], Cat(next_value, read.data[0])

    def _send(self, m: Module, start: Value, first_layer: Value, marks_busy: Value) -> Value:
        """Sends this level's `first_layer`, or else the last layer of the level before.

        It reads a bit in each cycle in which the route leaves it the RAM. Returns whether it is
        busy.
        """
        level, byte = self._level, self.o.payload
        switch = Signal(self.m - 1)
        active, arriving, completing = Signal(), Signal(), Signal()
        reading = active & ~marks_busy & ~completing & (self.o.ready | ~self.o.valid)
        is_middle = level == self.m

        # The entry that a switch leads to under its own number is on the side that is its bit
        # `level` − 1. The middle layer is crossed where side 0 has a value of side 1.
        stride_before = Cat(self._stride[1:], level == self.m - 1)
        self._entries.read(m, Cat((switch & stride_before).any(), switch), reading & ~first_layer)
        self._marks.read(m, switch, reading & first_layer)
        last_bit = Mux(is_middle, self._entries.data[0], self._entries.data[-1])

        m.d.sync += [arriving.eq(reading), completing.eq(reading & switch[:3].all())]
        with m.If(start):
            m.d.sync += active.eq(1)
        with m.If(reading):
            m.d.sync += [
                switch.eq(switch + 1),
                active.eq(~switch.all()),
                byte.offset.eq(Cat(switch[3:], Mux(first_layer, level, 2 * self.m - 1 - level))),
                byte.last.eq(is_middle & switch.all()),
            ]
        with m.If(arriving):
            bit = Mux(first_layer, self._marks.data[0], last_bit)
            m.d.sync += byte.data.eq(Cat(byte.data[1:], bit))
        m.d.sync += self.o.valid.eq(completing | self.o.valid & ~self.o.ready)
        return active | arriving | self.o.valid
