"""The message u, as bytes and as the 64 entries that carry it."""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.frodo.params import Lattice


class Message(wiring.Component):
    """A ring of bits, which any one of its streams turns. Each must go the whole way round.

    Ports:
        i: Its new bytes.
        noisy: Or words of `lanes` entries to decode it from. They are B'·S − C, and so negated.
        o: Its bytes.
        encoded: Its entries.
    """

    i: stream.Interface
    noisy: stream.Interface
    o: stream.Interface
    encoded: stream.Interface

    def __init__(self, lattice: Lattice, lanes: int) -> None:
        self.lattice, self.lanes = lattice, lanes
        octets, words = stream.Signature(8), stream.Signature(16 * lanes)
        super().__init__(
            {"i": In(octets), "noisy": In(words), "o": Out(octets), "encoded": Out(words)}
        )

    def elaborate(self, platform: object) -> Module:
        m, bits, digit = Module(), self.lattice.bits, self.lattice.message_bits
        ring, low = Signal(8 * self.lattice.hash_bytes), bits - digit
        digits = ring[: digit * self.lanes]
        entries = (self.noisy.payload.word_select(lane, 16) for lane in range(self.lanes))
        rounded = Cat((2 ** (low - 1) - entry)[low:bits] for entry in entries)
        encoded = (
            Cat(Const(0, low), digits.word_select(lane, digit), Const(0, 16 - bits))
            for lane in range(self.lanes)
        )
        m.d.comb += [
            *(flag.eq(1) for flag in (self.i.ready, self.noisy.ready)),
            *(flag.eq(1) for flag in (self.o.valid, self.encoded.valid)),
            self.o.payload.eq(ring),
            self.encoded.payload.eq(Cat(encoded)),
        ]
        with m.If(self.i.valid | self.o.ready):
            m.d.sync += ring.eq(Cat(ring[8:], Mux(self.i.valid, self.i.payload, ring[:8])))
        with m.Elif(self.noisy.valid | self.encoded.ready):
            m.d.sync += ring.eq(Cat(ring[len(digits) :], Mux(self.noisy.valid, rounded, digits)))
        return m
