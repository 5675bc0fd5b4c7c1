"""Columns of the binary parity-check matrix, rebuilt from the private key."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.params import Code


class ColumnGenerator(wiring.Component):
    """Expands `lanes` columns into their mt rows, in `lanes + mt + 1` cycles.

    A column is `scale * alpha^i` for each i below t. Each lane has a bit-serial multiplier, and
    the bit that it consumes in a cycle is that cycle's row. So within one i, rows come highest bit
    first, which makes no difference to the reduced matrix.

    Ports:
        i: `alpha` and `scale` of each column.
        o: The rows, with the first column in bit 0. They cannot wait.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, code: Code, lanes: int) -> None:
        self.code, self.lanes = code, lanes
        column = data.StructLayout({"alpha": code.m, "scale": code.m})
        rows = stream.Signature(lanes, always_ready=True)
        super().__init__({"i": In(stream.Signature(column)), "o": Out(rows)})

    def elaborate(self, platform: object) -> Module:
        m, code, running = Module(), self.code, self.o.valid
        lane, bit, power = Signal(range(self.lanes)), Signal(range(code.m)), Signal(range(code.t))
        column, entering = Signal.like(self.i.payload), Signal(self.lanes)
        full, multiplied = Signal(), Signal()
        m.d.comb += self.i.ready.eq(~full)
        m.d.sync += [column.eq(0), entering.eq(0), multiplied.eq(0)]
        with m.If(fires(self.i)):
            m.d.sync += [column.eq(self.i.payload), entering.eq(1 << lane)]
            m.d.sync += full.eq(increment(m, lane, self.lanes))
        with m.If(entering[-1]):
            m.d.sync += running.eq(1)
        with m.If(running):
            m.d.sync += multiplied.eq((bit == code.m - 2) & (power != code.t - 1))
            with m.If(increment(m, bit, code.m)), m.If(increment(m, power, code.t)):
                m.d.sync += [running.eq(0), full.eq(0)]

        # The last power is shifted out whole, and `column` is zero unless it is entering. So a
        # lane can add that in every step, which takes less logic than a choice.
        for k in range(self.lanes):
            alpha, value = (Signal(code.m, name=f"{name}_{k}") for name in ("alpha", "value"))
            partial = Signal(code.m, name=f"partial_{k}", reset_less=True)
            horner = partial << 1 ^ Mux(partial[-1], code.field.modulus, 0)
            horner ^= Mux(value[-1], alpha, 0)
            m.d.sync += partial.eq(Mux(running & ~multiplied, horner, 0))
            with m.If(entering[k]):
                m.d.sync += alpha.eq(column.alpha)
            with m.If(entering[k] | running):
                m.d.sync += value.eq(Mux(multiplied, horner, value << 1) ^ column.scale)
            m.d.comb += self.o.payload[k].eq(value[-1])
        return m
