"""The error vector e, from its positions to its bytes."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.bit_ram import BitRam
from litepqc.cores.common.streams import Buffer, fires, increment
from litepqc.cores.mceliece.params import Code


class ErrorVector(wiring.Component):
    """Takes a position every two cycles, and gives a byte in every cycle.

    It holds one vector, and needs a `Wiped` around it to clear it for each.

    Ports:
        i: Exactly t positions. Those from n up are ignored.
        read: Asks for the vector once. It is ready only if there is one, and it is not being read.
        o: The `code.error_bytes` of the vector.
    """

    i: stream.Interface
    read: stream.Interface
    o: stream.Interface

    def __init__(self, code: Code) -> None:
        self.code = code
        super().__init__(
            {
                "i": In(stream.Signature(code.m)),
                "read": In(stream.Signature(0)),
                "o": Out(stream.Signature(8)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        code = self.code

        # There are q bits, so positions from n up are never read, unless they share e's last byte.
        width = min(32, code.q)
        m.submodules.bits = bits = BitRam(width, code.q // width)
        m.submodules.bytes = buffer = Buffer(8)  # A block RAM's output is too late to go far.
        wiring.connect(m, buffer.o, wiring.flipped(self.o))

        o, taken, byte = buffer.i, Signal(range(code.t)), Signal(range(code.q // 8))
        split = exact_log2(width // 8)
        offered = Signal(split)
        m.d.comb += [
            bits.mark.payload.index.eq(self.i.payload),
            bits.mark.payload.enable.eq(self.i.payload < code.n if code.n % 8 else 1),
            bits.read.payload.eq(byte[split:]),
            o.payload.eq(bits.word.word_select(offered, 8)),
        ]
        with m.If(o.ready):
            m.d.sync += o.valid.eq(0)

        with m.FSM():
            with m.State("LOAD"):
                m.d.comb += [bits.mark.valid.eq(self.i.valid), self.i.ready.eq(bits.mark.ready)]
                with m.If(fires(self.i)), m.If(increment(m, taken, code.t)):
                    m.next = "HOLD"
            with m.State("HOLD"), m.If(~o.valid & ~self.o.valid):
                m.d.comb += self.read.ready.eq(1)
                with m.If(self.read.valid):
                    m.next = "READ"
            with m.State("READ"), m.If(o.ready | ~o.valid):
                m.d.comb += bits.read.valid.eq(1)
                m.d.sync += [o.valid.eq(1), offered.eq(byte)]
                with m.If(increment(m, byte, code.error_bytes)):
                    m.next = "HOLD"
        return m
