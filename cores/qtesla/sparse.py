"""A small polynomial times a challenge, with no transform and no multiplier."""

from amaranth import Array, Cat, Module, Mux, Signal, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2, exact_log2

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import delayed, fires, increment, pipeline
from litepqc.cores.qtesla.params import SMALL_BITS


class SparseMultiplier(wiring.Component):
    """Multiplies modulo X^`length` + 1 by a sum of `weight` signed powers of X.

    Each word of the product takes `weight` cycles, one for each term. Every lane has a RAM of its
    own, so any `lanes` neighbours can be read at once. The engine does not use this core, since its
    transform is quicker.

    Ports:
        i: The polynomial's coefficients.
        terms: The `position` of each term, and whether it is `negative`.
        o: The product's coefficients. The next factors are taken once these are all under way.
    """

    i: stream.Interface
    terms: stream.Interface
    o: stream.Interface

    def __init__(self, length: int, weight: int, lanes: int) -> None:
        self.length, self.weight, self.lanes = length, weight, lanes
        self.longest_pause = weight + 16
        term = data.StructLayout({"position": range(length), "negative": 1})
        product = signed(SMALL_BITS + ceil_log2(weight + 1))
        super().__init__(
            {
                "i": In(stream.Signature(data.ArrayLayout(signed(SMALL_BITS), lanes))),
                "terms": In(stream.Signature(term)),
                "o": Out(stream.Signature(data.ArrayLayout(product, lanes))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, low, words = Module(), exact_log2(self.lanes), self.length // self.lanes
        stages, end = pipeline(m, self.o)
        word, term = Signal(range(words)), Signal(range(self.weight))
        has_words, has_terms = Signal(), Signal()
        working, is_last = has_words & has_terms, term == self.weight - 1

        # The RAMs are still read for two cycles after the last term has been asked for.
        asked = [working, delayed(stages, working, reset=True)]
        asked.append(delayed(stages, asked[1], reset=True))
        m.d.comb += self.i.ready.eq(~has_words & ~asked[1] & ~asked[2])
        m.d.comb += self.terms.ready.eq(~has_terms)
        with m.If(fires(self.i)):
            m.d.sync += has_words.eq(increment(m, word, words))
        with m.If(fires(self.terms)):
            m.d.sync += has_terms.eq(increment(m, term, self.weight))
        with m.If(working & end.ready), m.If(increment(m, term, self.weight)):
            with m.If(increment(m, word, words)):
                m.d.sync += [has_words.eq(0), has_terms.eq(0)]

        # X^length is −1, so a term's sign is one more bit of its position.
        m.submodules.terms = terms = ram(len(self.terms.payload.as_value()), self.weight)
        write, power = terms.write_port(), terms.read_port()
        m.d.comb += [write.en.eq(fires(self.terms)), write.data.eq(self.terms.payload)]
        m.d.comb += [write.addr.eq(term), power.addr.eq(term), power.en.eq(end.ready)]
        first = delayed(stages, ((delayed(stages, word) << low) - power.data)[: len(power.data)])

        signed_words = []
        for lane in range(self.lanes):
            m.submodules[f"bank_{lane}"] = bank = ram(signed(SMALL_BITS), words)
            write, read, row = bank.write_port(), bank.read_port(), Signal(len(word) + 1)
            m.d.comb += [write.en.eq(fires(self.i)), write.data.eq(self.i.payload[lane])]
            m.d.comb += [write.addr.eq(word), row.eq(first[low:] + (first[:low] > lane))]
            m.d.comb += [read.addr.eq(row), read.en.eq(end.ready)]
            signed_words.append(delayed(stages, Cat(read.data, delayed(stages, row[-1]))))

        turn, goes_on = delayed(stages, first[:low], 2), delayed(stages, asked[2], 2, reset=True)
        begins = delayed(stages, term == 0, 4)
        for lane, total in enumerate(end.payload):
            chosen = Array(signed_words[lane:] + signed_words[:lane])[turn]
            number, before = chosen[:-1].as_signed(), Mux(begins, 0, total)
            with stages.If(goes_on):
                stages.d.sync += total.eq(Mux(chosen[-1], before - number, before + number))
        m.d.comb += end.valid.eq(delayed(stages, working & is_last, 5, reset=True))
        return m
