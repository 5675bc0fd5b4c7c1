"""The challenge c, which has a few coefficients of ±1."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.streams import Gearbox, delayed, every, forward, pipeline
from litepqc.cores.qtesla.params import CHALLENGE_BYTES, ParameterSet
from litepqc.cores.qtesla.words import WORD_BITS, WORDS, polynomials


class Challenge(wiring.Component):
    """Makes one after each reset. It tries all of a call's terms, so repeated ones do not show.

    Ports:
        i: The bytes of the calls. A term takes three: its position, highest first, and its sign.
        o: The coefficients, `scaled` as the factor of a product must be.
        done: High once the last of those has left.
    """

    i: stream.Interface
    o: stream.Interface
    done: Signal

    def __init__(self, params: ParameterSet, lanes: int) -> None:
        self.params, self.lanes = params, lanes
        super().__init__({"i": In(WORDS), "o": Out(polynomials(params, lanes)), "done": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m, params, low = Module(), self.params, exact_log2(self.lanes)
        layout = data.StructLayout({"position": range(params.n), "negative": 1, "chosen": 1})
        terms = [Signal(layout, name=f"term_{k}") for k in range(params.weight)]
        m.submodules.gearbox = gearbox = Gearbox(WORD_BITS, 24)
        forward(m, self.i, gearbox.i)

        new, triple, is_whole = Signal(layout), gearbox.o.payload, Signal()
        call_ends = delayed(m, every(m, gearbox.o, CHALLENGE_BYTES // 3), 2, reset=True)
        m.d.comb += gearbox.o.ready.eq(1)
        m.d.sync += [new.position.eq(Cat(triple[8:16], triple[:8])), new.negative.eq(triple[16])]
        m.d.sync += new.chosen.eq(gearbox.o.valid)
        is_repeated = any_of(each.chosen & (each.position == new.position) for each in terms)
        with m.If(new.chosen & ~is_repeated & ~terms[-1].chosen):
            m.d.sync += Cat(terms).eq(Cat(new, *terms))
        with m.If(call_ends & terms[-1].chosen):
            m.d.sync += is_whole.eq(1)

        stages, end = pipeline(m, self.o)
        word = Signal(exact_log2(params.n) - low + 1)
        asking = is_whole & ~word[-1]
        stages.d.sync += word.eq(word + asking)
        here = [delayed(stages, each.position[low:] == word[:-1]) for each in terms]
        for lane, coefficient in enumerate(end.payload):
            signs = (
                Mux(is_here & (each.position[:low] == lane), Cat(~each.negative, each.negative), 0)
                for is_here, each in zip(here, terms, strict=True)
            )
            plus, minus = delayed(stages, any_of(signs))
            one, minus_one = map(params.ring.modulus.scaled, (1, -1))
            m.d.comb += coefficient.eq(Mux(plus, one, 0) | Mux(minus, minus_one, 0))
        m.d.comb += end.valid.eq(delayed(stages, asking, 2, reset=True))
        with m.If(every(m, self.o, params.n // self.lanes)):
            m.d.sync += self.done.eq(1)
        return m
