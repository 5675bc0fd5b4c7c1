"""The Fisher-Yates shuffle. It is NOT constant-time, and the KEM does not use it."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.streams import fires, increment


class Shuffle(wiring.Component):
    """A uniform permutation of q = 2^`index_bits` indices, in a time that depends on the draws.

    It first spends q cycles on laying the indices out, and then takes a draw in each cycle. About
    1.39q draws are needed, since those that are out of range are dropped.

    Ports:
        i: Random words.
        o: The q indices. Then it begins again.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, index_bits: int) -> None:
        if index_bits < 1:
            raise ValueError(f"a shuffle needs at least 1 index bit, not {index_bits}")
        self.index_bits = index_bits
        words = stream.Signature(index_bits)
        self.longest_pause = 2**index_bits
        super().__init__({"i": In(words), "o": Out(words)})

    def elaborate(self, platform: object) -> Module:
        m, bits = Module(), self.index_bits
        m.submodules.left = left = Memory(shape=bits, depth=2**bits, init=[])
        write = left.write_port()
        chosen, final = (left.read_port(transparent_for=[write]) for _ in range(2))

        # The indices that are left lie up to `last`, and the last one fills the hole of each pick.
        last, hole, draw = Signal(bits, init=2**bits - 1), Signal(bits), Signal(bits)
        m.d.comb += [
            draw.eq(self.i.payload & any_of(last >> k for k in range(bits))),
            chosen.en.eq(fires(self.i) & (draw <= last)),
            chosen.addr.eq(draw),
            final.en.eq(chosen.en),
            final.addr.eq(last),
            write.en.eq(self.o.valid),
            write.addr.eq(hole),
            write.data.eq(final.data),
            self.o.payload.eq(chosen.data),
        ]
        m.d.sync += self.o.valid.eq(chosen.en | self.o.valid & ~self.o.ready)

        with m.FSM():
            with m.State("LAY_OUT"), m.If(~self.o.valid):
                m.d.comb += [write.en.eq(1), write.data.eq(hole)]
                with m.If(increment(m, hole, 2**bits)):
                    m.next = "PICK"
            with m.State("PICK"):
                m.d.comb += self.i.ready.eq(self.o.ready | ~self.o.valid)
                with m.If(chosen.en):
                    m.d.sync += [hole.eq(draw), last.eq(last - 1)]
                    with m.If(last == 0):
                        m.d.sync += hole.eq(0)
                        m.next = "LAY_OUT"
        return m
