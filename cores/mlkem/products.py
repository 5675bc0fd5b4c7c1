"""A matrix times a vector, all of whose entries are transforms."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.ram import ram, rom
from litepqc.cores.common.streams import delayed, every, fires, increment, pipeline
from litepqc.cores.mlkem.params import N
from litepqc.cores.mlkem.polynomials import MODULUS, RING, polynomials


class Products(wiring.Component):
    """Keeps a vector of `rank` polynomials, and multiplies a word of the matrix in each cycle.

    A transform is pairs of coefficients, each pair modulo its own X² − c. The vector's pairs are
    kept as b0, b1 and c·b1, so the product with a0 and a1 is a0·b0 + a1·c·b1 and a0·b1 + a1·b0.

    Ports:
        job: How many rows the matrix has. It is taken once the last job's results have all left.
        vector: Its polynomials, after the job. They never have to wait.
        i: The matrix, row by row. Its coefficients need not be below q.
        o: The product.
        busy: High from a job until its last result has left.
    """

    job: stream.Interface
    vector: stream.Interface
    i: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, rank: int, lanes: int) -> None:
        self.rank, self.lanes, self.words = rank, lanes, N // lanes
        self.longest_pause = 16
        super().__init__(
            {
                "job": In(stream.Signature(range(rank + 2))),
                "vector": In(polynomials(lanes)),
                "i": In(polynomials(lanes)),
                "o": Out(polynomials(lanes)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, depth = Module(), self.rank * self.words
        m.submodules.kept = kept = ram(RING.word(3 * self.lanes // 2), depth)
        known = self._keep(m, kept.write_port())

        rows, unread = Signal.like(self.job.payload), Signal.like(self.job.payload)
        m.d.comb += [self.busy.eq(rows.any()), self.job.ready.eq(~self.busy)]
        with m.If(every(m, self.o, self.words)):
            m.d.sync += rows.eq(rows - 1)
        with m.If(fires(self.job)):
            m.d.sync += [rows.eq(self.job.payload), unread.eq(self.job.payload)]

        stages, end = pipeline(m, self.o)
        read, place = kept.read_port(), Signal(range(depth))
        m.d.comb += [read.en.eq(end.ready), read.addr.eq(place)]
        m.d.comb += self.i.ready.eq(end.ready & unread.any() & (place != known))
        with m.If(fires(self.i)), m.If(increment(m, place, depth)):
            m.d.sync += unread.eq(unread - 1)

        products = self._multiply(
            stages, delayed(stages, self.i.payload, 2), delayed(stages, read.data)
        )
        lag = MODULUS.latency + 4
        valid = delayed(stages, fires(self.i), lag, reset=True)
        self._accumulate(stages, valid, products, end)
        return m

    def _keep(self, m: Module, write: Any) -> Signal:  # noqa: ANN401 - a port
        """Returns how many words of the vector have been written."""
        depth, pairs = self.rank * self.words, self.lanes // 2
        taken, known = Signal(range(depth + 1)), Signal(range(depth + 1))
        wanted = fires(self.vector)
        m.d.comb += self.vector.ready.eq(self.busy & (taken != depth))
        m.d.sync += [taken.eq(taken + wanted), known.eq(known + write.en)]
        with m.If(~self.busy):
            m.d.sync += [taken.eq(0), known.eq(0)]

        # Each is scaled twice: for its own product, and for the one with the matrix.
        one, *constants = (
            MODULUS.scaled(MODULUS.scaled(each)) for each in (1, *map(RING.constant, range(N // 2)))
        )
        rows = [constants[k : k + pairs] for k in range(0, N // 2, pairs)]
        read, given = rom(m, "constants", RING.word(pairs), rows), delayed(m, self.vector.payload)
        factors = [
            factor
            for k in range(pairs)
            for factor in (
                given[2 * k] * one,
                given[2 * k + 1] * one,
                given[2 * k + 1] * read.data[k],
            )
        ]
        m.d.comb += [
            read.addr.eq(taken),
            write.en.eq(delayed(m, wanted, MODULUS.latency + 2, reset=True)),
            write.addr.eq(known),
            write.data.eq(delayed(m, Cat(MODULUS.reduced(m, each) for each in factors))),
        ]
        return known

    def _multiply(self, m: Module, a: Any, kept: Any) -> list[Value]:  # noqa: ANN401 - views
        """The product of two words, `MODULUS.latency` + 2 cycles later."""
        sums: list[Value] = []
        for k in range(self.lanes // 2):
            (a0, a1), (b0, b1, twisted) = (
                (a[2 * k], a[2 * k + 1]),
                (kept[3 * k + j] for j in range(3)),
            )
            for first, second in ((b0, twisted), (b1, b0)):
                sums.append(delayed(m, a0 * first) + delayed(m, a1 * second))
        return [delayed(m, MODULUS.reduced(m, each)) for each in sums]

    def _accumulate(
        self, m: Module, valid: Value, products: list[Value], end: stream.Interface
    ) -> None:
        """Gives `end` the sums, a cycle after the products of a row's last column."""
        m.submodules.sums = sums = ram(RING.word(self.lanes), self.words)
        read, write = sums.read_port(), sums.write_port()
        word, column = Signal(range(self.words)), Signal(range(self.rank))
        with m.If(valid), m.If(increment(m, word, self.words)):
            increment(m, column, self.rank)
        earlier = Signal.like(read.data)
        m.d.comb += [read.addr.eq(word + valid), earlier.eq(Mux(column.any(), read.data, 0))]
        total = delayed(m, Cat(MODULUS.add(earlier[k], each) for k, each in enumerate(products)))
        m.d.comb += [
            write.en.eq(delayed(m, valid, reset=True)),
            write.addr.eq(delayed(m, word)),
            write.data.eq(total),
            end.valid.eq(delayed(m, valid & (column == self.rank - 1), reset=True)),
            end.payload.eq(total),
        ]
