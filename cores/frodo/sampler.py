"""Small signed numbers from random bits."""

from amaranth import Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of
from litepqc.cores.frodo.params import SECRET_BITS, Lattice


def narrowed(word: Value) -> Value:
    """The `SECRET_BITS` of each entry in a word of small ones."""
    return Cat(word[start : start + SECRET_BITS] for start in range(0, len(word), 16))


def widened(small: Value) -> Value:
    """The word that is `narrowed` to `small`."""
    entries = (small[start : start + SECRET_BITS] for start in range(0, len(small), SECRET_BITS))
    return Cat(Cat(entry, entry[-1].replicate(16 - SECRET_BITS)) for entry in entries)


class Sampler(wiring.Component):
    """Turns `lanes` random numbers of 16 bits into as many entries in each cycle, two cycles late.

    Each number is compared with the whole table at once, so none takes longer than another.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, lattice: Lattice, lanes: int) -> None:
        self.table, self.lanes = lattice.table, lanes
        words = stream.Signature(16 * lanes)
        self.longest_pause = 2
        super().__init__({"i": In(words), "o": Out(words)})

    def elaborate(self, platform: object) -> Module:
        m, compared = Module(), Signal()
        entries = [Signal(signed(SECRET_BITS), name=f"entry_{k}") for k in range(self.lanes)]
        m.d.comb += self.i.ready.eq(self.o.ready | ~self.o.valid)
        m.d.comb += self.o.payload.eq(widened(Cat(entries)))
        with m.If(self.i.ready):
            m.d.sync += [compared.eq(self.i.valid), self.o.valid.eq(compared)]
            for lane, entry in enumerate(entries):
                number = self.i.payload.word_select(lane, 16)
                above, negative = Signal(len(self.table)), Signal()
                m.d.sync += above.eq(Cat(number[1:] > bound for bound in self.table))
                m.d.sync += negative.eq(number[0])

                # The table ascends, so the highest bit that is set tells how many are.
                tops = enumerate(above & ~(above >> 1), start=1)
                m.d.sync += entry.eq(
                    any_of(Mux(top, Mux(negative, _entry(-k), _entry(k)), 0) for k, top in tops)
                )
        return m


def _entry(value: int) -> Const:
    return Const(value % 2**SECRET_BITS, SECRET_BITS)
