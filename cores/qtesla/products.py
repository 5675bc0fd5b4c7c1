"""Products and sums of transforms, coefficient by coefficient."""

from typing import Any

from amaranth import Array, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import delayed, fires, increment, pipeline
from litepqc.cores.qtesla.params import ParameterSet
from litepqc.cores.qtesla.words import polynomials


class Left(enum.Enum, shape=2):
    """The first factor."""

    INPUT, MATRIX, KEPT = range(3)


class Right(enum.Enum, shape=2):
    """The second factor. A product is exact if just one of its factors has been scaled."""

    ONE = 0
    SCALE = 1
    """It scales the first."""
    VECTOR = 2
    INPUT = 3
    """It also becomes the vector."""


class Term(enum.Enum, shape=2):
    """What is done with the product."""

    NONE, ADDED_TO_SUM, TAKEN_FROM_SUM = range(3)
    ADDED_TO_VECTOR = 3
    """As that was before the job."""


class To(enum.Flag, shape=4):
    OUTPUT, VECTOR, SUM, KEPT = 1, 2, 4, 8


class Products(wiring.Component):
    """Does one job at a time on whole transforms, `lanes` coefficients in each cycle.

    It holds one vector, some `sums`, and some rows that are `kept` for as long as a key is.

    Ports:
        job: Its `left` and `right` factors, its `term`, and all that its result goes `to`. Of the
            rows, it may use that `sum`, read the kept `source`, and write the kept `place`.
        i, matrix: The factors that come from outside.
        o: The results that go there.
    """

    job: stream.Interface
    i: stream.Interface
    matrix: stream.Interface
    o: stream.Interface

    def __init__(self, params: ParameterSet, lanes: int, sums: int, kept: int) -> None:
        self.params, self.lanes, self.sums, self.kept = params, lanes, sums, kept
        self.words, words = params.n // lanes, polynomials(params, lanes)
        job = {"left": Left, "right": Right, "term": Term, "to": To}
        rows = {"sum": range(sums), "source": range(kept), "place": range(kept)}
        jobs = stream.Signature(data.StructLayout(job | rows))
        super().__init__({"job": In(jobs), "i": In(words), "matrix": In(words), "o": Out(words)})

    def elaborate(self, platform: object) -> Module:
        m, modulus = Module(), self.params.ring.modulus
        stages, end = pipeline(m, self.o)
        job: Any = Signal.like(self.job.payload)
        busy, asking = Signal(), Signal()
        asked, made = Signal(range(self.words)), Signal(range(self.words))

        takes_input = (job.left == Left.INPUT) | (job.right == Right.INPUT)
        takes_matrix = job.left == Left.MATRIX
        asks = asking & (self.i.valid | ~takes_input) & (self.matrix.valid | ~takes_matrix)
        arrives = delayed(stages, asks, reset=True)
        is_made = delayed(stages, arrives, modulus.latency + 3, reset=True)
        m.d.comb += [
            self.job.ready.eq(~busy & ~self.o.valid),
            self.i.ready.eq(asking & takes_input & end.ready),
            self.matrix.ready.eq(asking & takes_matrix & end.ready),
            end.valid.eq(is_made & _goes(job, To.OUTPUT)),
        ]
        with m.If(fires(self.job)):
            m.d.sync += [job.eq(self.job.payload), busy.eq(1), asking.eq(1)]
        with m.If(asks & end.ready), m.If(increment(m, asked, self.words)):
            m.d.sync += asking.eq(0)
        with m.If(is_made & end.ready), m.If(increment(m, made, self.words)):
            m.d.sync += busy.eq(0)

        def rows(to: To, count: int, source: Value | int, place: Value | int) -> tuple[Any, Any]:
            """The word that has been asked for, and the port that writes the result."""
            if not count:
                return Signal.like(end.payload), None
            memory = ram(end.payload.shape(), count * self.words, persistent=to is To.KEPT)
            m.submodules[str(to.name).lower()] = memory
            read, write, low = memory.read_port(), memory.write_port(), exact_log2(self.words)
            m.d.comb += [read.en.eq(asking & end.ready), read.addr.eq(source << low | asked)]
            m.d.comb += [write.en.eq(is_made & _goes(job, to)), write.addr.eq(place << low | made)]
            m.d.comb += write.data.eq(end.payload)
            return read.data, write

        vector, to_vector = rows(To.VECTOR, 1, 0, 0)
        sums, _ = rows(To.SUM, self.sums, job.sum, job.sum)
        kept, _ = rows(To.KEPT, self.kept, job.source, job.place)
        given: Any = Signal.like(end.payload)
        stages.d.sync += given.eq(Mux(takes_matrix, self.matrix.payload, self.i.payload))
        with m.If(job.right == Right.INPUT):
            m.d.comb += [to_vector.en.eq(arrives), to_vector.addr.eq(delayed(stages, asked))]
            m.d.comb += to_vector.data.eq(given)

        one, scale = modulus.scaled(1), modulus.scaled(modulus.scaled(1))
        for k, result in enumerate(end.payload):
            left = Mux(job.left == Left.KEPT, kept[k], given[k])
            right = Value.cast(Array([one, scale, vector[k], given[k]])[job.right.as_value()])
            term = Value.cast(Array([0, sums[k], sums[k], vector[k]])[job.term.as_value()])
            product = modulus.reduced(stages, delayed(stages, left) * delayed(stages, right))
            product, term = delayed(stages, product), delayed(stages, term, modulus.latency + 2)
            total, difference = modulus.add(term, product), modulus.subtract(term, product)
            stages.d.sync += result.eq(Mux(job.term == Term.TAKEN_FROM_SUM, difference, total))
        return m


def _goes(job: Any, to: To) -> Value:  # noqa: ANN401 - a view
    return (job.to.as_value() & to.value).any()
