"""Columns of the binary parity-check matrix, rebuilt from the private key."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import increment
from litepqc.cores.mceliece.field import gf
from litepqc.cores.mceliece.params import Code


class ColumnGenerator(wiring.Component):
    """Expands `lanes` columns into their mt rows, in `lanes + mt` cycles.

    A column is `scale * alpha^i` for each i below t. Each lane has a bit-serial multiplier, and
    the bit that it consumes in a cycle is that cycle's row. So within one i, rows come highest bit
    first, which makes no difference to the reduced matrix.

    Ports:
        i: `alpha` and `scale` of each column.
        o: The rows, with the first column in bit 0.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, code: Code, lanes: int) -> None:
        self.code, self.lanes = code, lanes
        column = data.StructLayout({"alpha": code.m, "scale": code.m})
        super().__init__({"i": In(stream.Signature(column)), "o": Out(stream.Signature(lanes))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        code = self.code
        alpha, value, partial = (
            [Signal(self.lanes, name=f"{name}_{k}") for k in range(code.m)]
            for name in ("alpha", "value", "partial")
        )

        def assign(planes: list[Signal], new: gf.Planes) -> None:
            m.d.sync += [plane.eq(x) for plane, x in zip(planes, new, strict=True)]

        # One step of Horner's rule: partial * z + alpha * (the top bit of value).
        horner = [
            (partial[k - 1] if k else 0)
            ^ (partial[-1] if code.field.modulus >> k & 1 else 0)
            ^ (alpha[k] & value[-1])
            for k in range(code.m)
        ]
        lane, bit, power = Signal(range(self.lanes)), Signal(range(code.m)), Signal(range(code.t))
        m.d.comb += [self.i.ready.eq(~self.o.valid), self.o.payload.eq(value[-1])]

        with m.If(~self.o.valid & self.i.valid):
            assign(alpha, gf.shift_in(alpha, self.i.payload.alpha))
            assign(value, gf.shift_in(value, self.i.payload.scale))
            m.d.sync += self.o.valid.eq(increment(m, lane, self.lanes))
        with m.Elif(self.o.valid & self.o.ready):
            with m.If(increment(m, bit, code.m)):
                assign(value, horner)
                m.d.sync += self.o.valid.eq(~increment(m, power, code.t))
            with m.Else():
                assign(value[1:], value[:-1])

        restart = ~self.o.valid | (bit == code.m - 1)
        with m.If(~self.o.valid | self.o.ready):
            assign(partial, [Mux(restart, 0, plane) for plane in horner])
        return m
