"""The error vector e, from its bytes to its positions."""

from amaranth import Const, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import increment
from litepqc.cores.mceliece.decoding.roots import RootCollector
from litepqc.cores.mceliece.params import Code


class ErrorPositions(wiring.Component):
    """Lists the ones of a vector in about q/8 + t cycles, wherever they lie.

    A bad verdict stays on offer until reset.

    Ports:
        i: The `code.error_bytes` of the vector.
        verdict: Whether it has t ones, all below n.
        o: After a good verdict is taken, their positions in ascending order.
    """

    i: stream.Interface
    verdict: stream.Interface
    o: stream.Interface

    def __init__(self, code: Code) -> None:
        self.code = code
        super().__init__(
            {
                "i": In(stream.Signature(8)),
                "verdict": Out(stream.Signature(1)),
                "o": Out(stream.Signature(code.m)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, code = Module(), self.code
        m.submodules.ones = ones = RootCollector(code.field, code.t, 8)
        index, given = Signal(range(code.q // 8)), Signal(range(code.t))
        weight, padded = Signal(range(code.q + 1)), Signal()
        inside, byte = index < code.error_bytes, ones.i.payload
        padding = byte & Const(0xFF << code.n % 8, 8)
        m.d.comb += [
            byte.eq(Mux(inside, self.i.payload, 0)),
            self.verdict.payload.eq((weight == code.t) & ~padded),
            self.o.payload.eq(ones.o.payload.element),
        ]

        with m.FSM():
            with m.State("READ"), m.If(ones.i.ready):
                m.d.comb += [self.i.ready.eq(inside), ones.i.valid.eq(self.i.valid | ~inside)]
                with m.If(ones.i.valid):
                    m.d.sync += [
                        weight.eq(weight + sum(byte[k] for k in range(8))),
                        padded.eq(padded | (index == code.n // 8) & padding.any()),
                    ]
                    with m.If(increment(m, index, code.q // 8)):
                        m.next = "VERDICT"
            with m.State("VERDICT"):
                m.d.comb += self.verdict.valid.eq(1)
                with m.If(self.verdict.ready & self.verdict.payload):
                    m.d.sync += weight.eq(0)
                    m.next = "GIVE"
            with m.State("GIVE"):
                m.d.comb += [self.o.valid.eq(ones.o.valid), ones.o.ready.eq(self.o.ready)]
                with m.If(self.o.valid & self.o.ready), m.If(increment(m, given, code.t)):
                    m.next = "READ"
        return m
