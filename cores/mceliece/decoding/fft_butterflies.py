"""The second half of the Gao-Mateer FFT: from the constants back up to the values.

Each run of 2^depth consecutive points has a butterfly network of its own, and all networks start
from the same constants. So only one network's values are stored, whatever the size of the field.

The networks have Pease's constant geometry. In every pass, butterfly j reads items j and
j + 2^(depth−1), and writes items 2j and 2j + 1. This rotates the bits of an index, so that each
comes to the top in turn, and the last pass leaves the values in order.
"""

from functools import reduce
from operator import xor

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.decoding.fft_radix import levels
from litepqc.cores.mceliece.field.gf import Field, Planes, broadcast, linear, planes, products
from litepqc.cores.mceliece.field.gf_vector import add


def lane_images(field: Field, images: list[int], lanes: int) -> list[Value]:
    """The constant vector whose lane j is the sum of the `images` that the bits of j select."""
    sums = [
        reduce(xor, (image for k, image in enumerate(images) if j >> k & 1), 0)
        for j in range(lanes)
    ]
    return [
        Const(sum((x >> k & 1) << j for j, x in enumerate(sums)), lanes) for k in range(field.m)
    ]


def interleave(m: Module, even: Value, odd: Value) -> Value:
    """The bits of two words in turn. This is only wiring, but in steps that simulate quickly."""
    word, step = Cat(even, odd), len(even) // 2
    while step:  # Exchange the two middle quarters of every block of 4 × `step` bits.
        low = sum(1 << j for j in range(len(word)) if j // step % 4 == 1)
        exchanged = Signal(len(word))
        kept = word & (2 ** len(word) - 1 ^ low ^ low << step)
        m.d.comb += exchanged.eq(kept | (word & low) << step | word >> step & low)
        word, step = exchanged, step // 2
    return word


class Butterflies(wiring.Component):
    """Evaluates at every point, from the constants of a `RadixConverter`.

    `lanes` butterflies make one *row* of a pass each cycle, so all points take
    q × `depth` / (2 × `lanes`) cycles, or half as long again if a pass has exactly two rows.

    Ports:
        i: The 2^`depth` constants, highest index first.
        o: The values at 0, 1, ..., q − 1, as vectors of 2 × `lanes`.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, field: Field, depth: int, lanes: int) -> None:
        if not 2 <= depth <= field.m:
            raise ValueError(f"depth must be from 2 to {field.m}, not {depth}")
        if lanes.bit_count() != 1 or not 0 < 2 * lanes <= 2**depth:
            raise ValueError(f"lanes must be a power of two below {2**depth}, not {lanes}")
        self.field, self.depth, self.lanes = field, depth, lanes
        self.rows = 2**depth // (2 * lanes)
        self._row_layout = field.vector(2 * lanes)
        # The row whose operands are being fetched.
        self._network = Signal(field.m - depth)
        self._pass = Signal(range(depth))
        self._row = Signal(range(self.rows))
        super().__init__(
            {"i": In(stream.Signature(field.m)), "o": Out(stream.Signature(self._row_layout))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        u, v, twiddle = (
            Signal(self.field.vector(self.lanes), name=name, reset_less=True)
            for name in ("u", "v", "twiddle")
        )
        valid, final = Signal(), Signal()  # Of those operands; `final` in a network's last pass.

        even = add(planes(u), products(m, self.field, planes(twiddle), planes(v)))
        odd = add(even, planes(v))
        result = Signal(self._row_layout)
        m.d.comb += result.eq(Cat(interleave(m, a, b) for a, b in zip(even, odd, strict=True)))
        with m.If(self.o.ready | ~self.o.valid):
            m.d.sync += [self.o.valid.eq(valid & final), self.o.payload.eq(result)]

        advance, fetch = Signal(), Signal()
        m.d.comb += advance.eq(self.o.ready | ~self.o.valid | ~final)
        constants, loaded = Signal(self._row_layout), Signal(self.depth)
        with m.FSM():
            with m.State("LOAD"):
                m.d.comb += self.i.ready.eq(~valid)
                with m.If(fires(self.i)):
                    for k, plane in enumerate(planes(constants)):
                        m.d.sync += plane.eq(Cat(self.i.payload[k], plane))
                    with m.If(increment(m, loaded, 2**self.depth)):
                        m.next = "STORE"
            with m.State("STORE"):
                m.next = "RUN"
            with m.State("RUN"):
                # Of two rows, the first needs the result that is only now being written.
                m.d.comb += fetch.eq(~(valid & (self._row == 0)) if self.rows == 2 else 1)
                with m.If(advance & fetch), m.If(increment(m, self._row, self.rows)):
                    with m.If(increment(m, self._pass, self.depth)):
                        with m.If(increment(m, self._network, 2 ** len(self._network))):
                            m.next = "LOAD"

        if self.rows == 1:
            row = self._row_layout(Mux(self._pass == 0, constants, result))
            upper = [plane[self.lanes :] for plane in planes(row)]
            lower = [plane[: self.lanes] for plane in planes(row)]
        else:
            lower, upper = self._ram(m, Cat(constants), loaded, Cat(result), advance & fetch)
        with m.If(advance):
            m.d.sync += [u.eq(Cat(lower)), v.eq(Cat(upper)), twiddle.eq(Cat(self._twiddles(m)))]
            m.d.sync += [valid.eq(fetch), final.eq(fetch & (self._pass == self.depth - 1))]
        return m

    def _ram(
        self, m: Module, constants: Value, loaded: Value, result: Value, fetching: Value
    ) -> list[Planes]:
        """Stores rows, and returns the operands from the lower and the upper half of the items.

        Area 2 holds the constants. The passes write to areas 0 and 1 in turn.
        """
        store, row, area = Signal(), Signal.like(self._row), Signal(2)
        m.d.sync += store.eq(fetching | fires(self.i))
        with m.If(fetching):
            m.d.sync += [row.eq(self._row), area.eq(self._pass[0])]
        with m.If(fires(self.i)):
            m.d.sync += [row.eq(~loaded[-len(row) :]), area.eq(2)]
        source = Mux(self._pass == 0, 2, ~self._pass[0])

        halves = []
        for half, name in enumerate(("lower", "upper")):
            ram = memory.Memory(shape=self._row_layout, depth=3 * self.rows // 2, init=[])
            m.submodules[name] = ram
            read, write = ram.read_port(domain="comb"), ram.write_port()
            m.d.comb += [
                write.en.eq(store & (row[-1] == half)),
                write.addr.eq(Cat(row[:-1], area)),
                write.data.eq(Mux(area[1], constants, result)),
                read.addr.eq(Cat(self._row[1:], source)),
            ]
            halves.append([x.word_select(self._row[0], self.lanes) for x in planes(read.data)])
        return halves

    def _twiddles(self, m: Module) -> Planes:
        """For each butterfly, the level's variable at the point of its even result.

        Pass p undoes level k = `depth` − 1 − p. The point's bits above bit k are the low p bits of
        the butterfly's number and then the network's number, and the others add nothing.
        """
        common, by_lane = Signal(self.field.m), Signal(self.field.vector(self.lanes))
        lane_bits = self.lanes.bit_length() - 1
        with m.Switch(self._pass):
            for p, level in enumerate(reversed(levels(self.field, self.depth))):
                by_number = level.basis[self.depth - p : self.depth]
                with m.Case(p):
                    m.d.comb += by_lane.eq(Cat(lane_images(self.field, by_number, self.lanes)))
                    m.d.comb += common.eq(
                        linear(self._row, by_number[lane_bits:])
                        ^ linear(self._network, level.basis[self.depth :])
                    )
        return add(planes(by_lane), broadcast(common, self.lanes))
