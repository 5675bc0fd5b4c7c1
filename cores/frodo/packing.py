"""Between words of entries, each in 16 bits, and the standard's bytes."""

from amaranth import Cat, Const, Module, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Gearbox, forward
from litepqc.cores.frodo.params import Lattice


def _mirrored(word: Value, width: int) -> list[Value]:
    """Its parts of `width` bits. The standard has the highest bit first, in entries and bytes."""
    return [word[start : start + width][::-1] for start in range(0, len(word), width)]


class _Packing(wiring.Component):
    i: stream.Interface
    o: stream.Interface

    def __init__(self, lattice: Lattice, lanes: int) -> None:
        self.bits, self.lanes = lattice.bits, lanes
        words = stream.Signature(16 * lanes)
        self.longest_pause = 2
        super().__init__({"i": In(words), "o": Out(words)})

    def _recut(self, m: Module, bits: Value, width: int) -> Value:
        """Joins the handshakes. Returns the next `width` of the `bits` that `i` has brought."""
        if len(bits) == width:
            m.d.comb += [self.o.valid.eq(self.i.valid), self.i.ready.eq(self.o.ready)]
            return bits
        m.submodules.gearbox = gearbox = Gearbox(len(bits), width)
        forward(m, self.i, gearbox.i)
        forward(m, gearbox.o, self.o)
        m.d.comb += gearbox.i.payload.eq(bits)
        return gearbox.o.payload


class Packer(_Packing):
    """Takes `lanes` entries in each cycle, and gives the bytes in words of the same width."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits = Cat(entry[-self.bits :] for entry in _mirrored(self.i.payload, 16))
        m.d.comb += self.o.payload.eq(Cat(_mirrored(self._recut(m, bits, 16 * self.lanes), 8)))
        return m


class Unpacker(_Packing):
    """Gives `lanes` entries in each cycle, from bytes in words of the same width."""

    def elaborate(self, platform: object) -> Module:
        m, padding = Module(), Const(0, 16 - self.bits)
        bits = self._recut(m, Cat(_mirrored(self.i.payload, 8)), self.bits * self.lanes)
        m.d.comb += self.o.payload.eq(Cat(Cat(e, padding) for e in _mirrored(bits, self.bits)))
        return m
