"""Coefficients as fewer bits and as bytes, and back."""

from collections.abc import Sequence

from amaranth import Array, Cat, Const, Module, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Buffer, Gearbox, delayed, forward, gate, merge, pipeline
from litepqc.cores.mlkem.params import COEFFICIENT_BITS, Q
from litepqc.cores.mlkem.polynomials import RING, octets, polynomials
from litepqc.cores.ntt.modulus import times

_EXCESS, _EXCESS_BITS = 483_183, 21
"""A fraction so near to 4096/q − 1 that its products with all residues round down alike."""
_MOST_TABLED = 5  # Bits. Decompressing more is cheaper by a sum.


class Encoder(wiring.Component):
    """The standard's Compress and ByteEncode, for each of some `widths`, at a word a cycle.

    Ports:
        i: Whole polynomials of `coefficients`, and the number in `widths` of the `form` that each
            is to have. One of 12 bits is not compressed. A form must not follow a later one until
            that has left.
        o: Their bytes.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, widths: Sequence[int], lanes: int) -> None:
        self.widths, self.lanes, self.longest_pause = widths, lanes, 16
        word = data.StructLayout({"coefficients": RING.word(lanes), "form": range(len(widths))})
        super().__init__({"i": In(stream.Signature(word)), "o": Out(octets(lanes))})

    def elaborate(self, platform: object) -> Module:
        m, given = Module(), self.i.payload
        compressed = stream.Signature(given.shape()).create()
        stages, end = pipeline(m, compressed)
        exact = delayed(stages, given, 2)
        # A coefficient's share of q, in 12 bits. Each width takes its top bits, and rounds.
        shares = [
            delayed(stages, x + delayed(stages, (y * _EXCESS)[_EXCESS_BITS:]))[:COEFFICIENT_BITS]
            for x, y in zip(delayed(stages, given).coefficients, given.coefficients, strict=True)
        ]
        m.d.comb += [
            self.i.ready.eq(end.ready),
            end.valid.eq(delayed(stages, self.i.valid, 2, reset=True)),
            end.payload.eq(exact),
        ]

        packed: list[stream.Interface] = []
        for form, bits in enumerate(self.widths):
            if bits < COEFFICIENT_BITS:
                with m.If(exact.form == form):
                    for lane, share in zip(end.payload.coefficients, shares, strict=True):
                        m.d.comb += lane.eq(share[-bits:] + share[-bits - 1])
            m.submodules[f"gearbox_{form}"] = gearbox = Gearbox(bits * self.lanes, 8 * self.lanes)
            gate(m, compressed, gearbox.i, compressed.payload.form == form)
            m.d.comb += gearbox.i.payload.eq(Cat(x[:bits] for x in compressed.payload.coefficients))
            packed.append(gearbox.o)
        m.submodules.out_of = out_of = Buffer(8 * self.lanes)
        merge(m, packed, out_of.i)
        forward(m, out_of.o, self.o)
        return m


class Decoder(wiring.Component):
    """The standard's ByteDecode and Decompress, for coefficients of `bits`, at a word a cycle.

    Those of 12 bits are not decompressed, and are left as they are if they are not below q.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, bits: int, lanes: int) -> None:
        self.bits, self.lanes = bits, lanes
        super().__init__({"i": In(octets(lanes)), "o": Out(polynomials(lanes))})

    def elaborate(self, platform: object) -> Module:
        m, bits = Module(), self.bits
        m.submodules.gearbox = gearbox = Gearbox(8 * self.lanes, bits * self.lanes)
        m.submodules.out_of = out_of = Buffer(RING.word(self.lanes))
        forward(m, self.i, gearbox.i)
        forward(m, gearbox.o, out_of.i)
        forward(m, out_of.o, self.o)
        numbers = (gearbox.o.payload.word_select(k, bits) for k in range(self.lanes))
        for lane, number in zip(out_of.i.payload, numbers, strict=True):
            m.d.comb += lane.eq(self._decompressed(number))
        return m

    def _decompressed(self, number: Value) -> Value:
        bits, half = self.bits, 2 ** (self.bits - 1)
        if bits == COEFFICIENT_BITS:
            return number
        if bits > _MOST_TABLED:
            return (times(number, Q) + half) >> bits
        table = (Const((k * Q + half) >> bits, COEFFICIENT_BITS) for k in range(2**bits))
        return Array(table)[number]
