"""The secrets and the errors, from their seed."""

from amaranth import Array, Const, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Buffer, Gearbox, every, fires, forward, gate
from litepqc.cores.hashes.sponge import RATE_256, run_of
from litepqc.cores.mlkem import seeds
from litepqc.cores.mlkem.params import COEFFICIENT_BITS, LATER_NOISE, N, ParameterSet, Q
from litepqc.cores.mlkem.polynomials import RING, octets, polynomials


class Binomial(wiring.Component):
    """Each coefficient is the count of ones in `largest` bits, less that in as many more."""

    i: stream.Interface
    o: stream.Interface

    def __init__(self, largest: int, lanes: int) -> None:
        self.largest, self.lanes = largest, lanes
        super().__init__({"i": In(octets(lanes)), "o": Out(polynomials(lanes))})

    def elaborate(self, platform: object) -> Module:
        m, bits = Module(), 2 * self.largest
        m.submodules.gearbox = gearbox = Gearbox(8 * self.lanes, bits * self.lanes)
        m.submodules.out_of = out_of = Buffer(RING.word(self.lanes))
        forward(m, self.i, gearbox.i)
        forward(m, gearbox.o, out_of.i)
        forward(m, out_of.o, self.o)
        halves = (divmod(number, 2**self.largest) for number in range(2**bits))
        table = [Const((a.bit_count() - b.bit_count()) % Q, COEFFICIENT_BITS) for b, a in halves]
        for k, lane in enumerate(out_of.i.payload):
            m.d.comb += lane.eq(Array(table)[gearbox.o.payload.word_select(k, bits)])
        return m


class Noise(wiring.Component):
    """Has a sponge expand one seed into all the small polynomials of a key or an encryption.

    Ports:
        i: The seed.
        job: Whether it is for an encryption. There is one job between two resets.
        seeds, words: To and from the sponge.
        secrets: The polynomials that are to be transformed: a key's s and e, or an encryption's y.
        errors: An encryption's e1 and e2.
        busy: High while a word comes from the sponge.
    """

    i: stream.Interface
    job: stream.Interface
    seeds: stream.Interface
    words: stream.Interface
    secrets: stream.Interface
    errors: stream.Interface
    busy: Signal

    def __init__(self, params: ParameterSet, lanes: int) -> None:
        self.params, self.lanes = params, lanes
        super().__init__(
            {
                "i": In(octets(lanes)),
                "job": In(stream.Signature(1)),
                "seeds": Out(stream.Signature(seeds.layout(lanes))),
                "words": In(octets(lanes)),
                "secrets": Out(polynomials(lanes)),
                "errors": Out(polynomials(lanes)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, rank, order = Module(), self.params.rank, self.seeds.payload
        encrypting, number = Signal(), Signal(range(2 * rank + 2))
        m.d.comb += [self.job.ready.eq(1), order.seeds.eq(seeds.message(m, self.i, number))]
        with m.If(self.job.valid):
            m.d.sync += [encrypting.eq(self.job.payload), self.seeds.valid.eq(1)]
        with m.If(fires(self.seeds)):
            m.d.sync += number.eq(number + 1)
            m.d.sync += self.seeds.valid.eq(number != Mux(encrypting, 2 * rank, 2 * rank - 1))

        secret_words, error_words = (
            N * 2 * largest // (8 * self.lanes) for largest in (self.params.noise, LATER_NOISE)
        )
        runs = (
            run_of(words, RATE_256 // (8 * self.lanes)) for words in (error_words, secret_words)
        )
        for name, *sizes in zip(("blocks", "tail"), *runs, strict=True):
            m.d.comb += order[name].eq(Mux(encrypting & (number >= rank), *sizes))

        m.submodules.secrets = secrets = Binomial(self.params.noise, self.lanes)
        m.submodules.errors = errors = Binomial(LATER_NOISE, self.lanes)
        later = Signal()
        with m.If(every(m, secrets.i, rank * secret_words) & encrypting):
            m.d.sync += later.eq(1)
        gate(m, self.words, secrets.i, ~later)
        gate(m, self.words, errors.i, later)
        forward(m, secrets.o, self.secrets)
        forward(m, errors.o, self.errors)
        m.d.sync += self.busy.eq(fires(self.words))
        return m
