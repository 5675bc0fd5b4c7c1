"""The Gaussian noise of a secret key."""

from amaranth import Array, Cat, Const, Module, Mux, Value, signed
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Pack, delayed, forward, pipeline
from litepqc.cores.qtesla.params import SMALL_BITS, ParameterSet, gauss_thresholds
from litepqc.cores.qtesla.words import WORD_BITS, WORDS


class Gauss(wiring.Component):
    """Takes a word in each cycle, and finds each sample by a binary search of the thresholds.

    Each bit of a magnitude has a stage of its own, and its table is logic, so time shows nothing.

    Ports:
        i: Random bytes. A sample's number is the low 31 bits of each of its words of 32, with the
            first word highest. That word's last bit is the sign.
        o: The samples.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, params: ParameterSet) -> None:
        self.params, self.longest_pause = params, 32
        super().__init__({"i": In(WORDS), "o": Out(stream.Signature(signed(SMALL_BITS)))})

    def elaborate(self, platform: object) -> Module:
        m, size = Module(), self.params.sample_words
        m.submodules.pack = pack = Pack(WORD_BITS, 32 * size // WORD_BITS)
        forward(m, self.i, pack.i)
        stages, end = pipeline(m, self.o)
        number: Value = Cat(pack.o.payload[32 * k :][:31] for k in reversed(range(size)))
        bits, beyond = self.params.largest_sample.bit_length(), 2 ** len(number)
        thresholds = [0, *gauss_thresholds(self.params), *[beyond] * 2**bits][: 2**bits]

        magnitude: Value = Const(0, 0)
        for bit in reversed(range(bits)):
            table = Array(Const(each, len(number) + 1) for each in thresholds[1 << bit :: 2 << bit])
            threshold = delayed(stages, Value.cast(table[magnitude]))
            number, earlier = delayed(stages, number), delayed(stages, magnitude)
            magnitude = delayed(stages, Cat(number >= threshold, earlier))
            number = delayed(stages, number)
        is_negative = delayed(stages, pack.o.payload[31], 2 * bits)
        m.d.comb += [
            pack.o.ready.eq(end.ready),
            end.valid.eq(delayed(stages, pack.o.valid, 2 * bits, reset=True)),
            end.payload.eq(Mux(is_negative, -magnitude, magnitude)),
        ]
        return m
