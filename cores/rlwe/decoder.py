"""From the noisy coefficients of a decryption to the bits of its message."""

from amaranth import Cat, Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires, pipeline
from litepqc.cores.rlwe.params import ParameterSet


class Decoder(wiring.Component):
    """A bit is set if its coefficient, less the mean of its noise, is nearer to 128 than to 0.

    Binary noise is never negative, but the terms that wrap around x^n + 1 are subtracted. So its
    mean grows by one from each coefficient to the next.

    Ports:
        i: The next `lanes` coefficients of c1·r2 + c2, lowest first.
        o: Their bits.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, params: ParameterSet, lanes: int) -> None:
        self.params, self.lanes = params, lanes
        words = stream.Signature(data.ArrayLayout(8, lanes))
        super().__init__({"i": In(words), "o": Out(stream.Signature(lanes))})

    def elaborate(self, platform: object) -> Module:
        m, place = Module(), Signal(range(self.params.n))
        stages, bits = pipeline(m, self.o)
        m.d.comb += self.i.ready.eq(bits.ready)
        with m.If(fires(self.i)):
            m.d.sync += place.eq(place + self.lanes)
        means = (place + self.params.first_offset + k for k in range(self.lanes))
        centred = (each - mean for each, mean in zip(self.i.payload, means, strict=True))
        stages.d.sync += [
            bits.valid.eq(self.i.valid),
            bits.payload.eq(Cat(each[7] ^ each[6] for each in centred)),
        ]
        return m
