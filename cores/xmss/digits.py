"""Where in its chain each part of a one-time signature lies."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import increment
from litepqc.cores.xmss.params import CHAINS, NODE_BYTES


class Digits(wiring.Component):
    """The nibbles of a node, and then the three of their checksum, each the highest first.

    Ports:
        i: The node's bytes, which must all have come before a digit is taken.
        o: All 67 must be taken before the next node.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self) -> None:
        super().__init__({"i": In(stream.Signature(8)), "o": Out(stream.Signature(4))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        nibbles = Signal(8 * NODE_BYTES)
        checksum = Signal(12)
        taken = Signal(range(CHAINS))
        in_checksum = taken >= 2 * NODE_BYTES
        m.d.comb += [self.i.ready.eq(1), self.o.valid.eq(1)]
        m.d.comb += self.o.payload.eq(Mux(in_checksum, checksum[-4:], nibbles[-4:]))
        with m.If(self.i.valid):
            m.d.sync += nibbles.eq(Cat(self.i.payload, nibbles))
        with m.Elif(self.o.ready):
            increment(m, taken, CHAINS)
            m.d.sync += nibbles.eq(nibbles << 4)
            m.d.sync += checksum.eq(Mux(in_checksum, checksum << 4, checksum + ~nibbles[-4:]))
        return m
