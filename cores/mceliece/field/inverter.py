"""Inversion in GF(2^m), as the power a^(2^m − 2)."""

from amaranth import Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.field.gf import Field, product, square


class Inverter(wiring.Component):
    """Inverts in `field`, in the same time for every element. 0 maps to 0.

    If `pipelined`, it takes an element each cycle, and has a multiplier for each cycle of latency:
    five for m = 12 and four for m = 13. Otherwise it has one multiplier, and takes an element
    every m cycles.

    Ports:
        i: An element.
        o: Its inverse, `latency` cycles later and held until accepted.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, field: Field, pipelined: bool) -> None:
        if field.m < 3:
            raise ValueError(f"an inverter needs m >= 3, not m={field.m}")
        self.field, self.pipelined = field, pipelined
        self.latency = len(_addition_chain(field.m - 1)) if pipelined else field.m
        self.longest_pause = self.latency
        super().__init__({"i": In(stream.Signature(field.m)), "o": Out(stream.Signature(field.m))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        if self.pipelined:
            self._itoh_tsujii(m)
        else:
            self._multiply_and_square(m)
        return m

    def _square(self, m: Module, x: Value, times: int = 1) -> Value:
        squared = Signal(self.field.m)
        m.d.comb += squared.eq(square(self.field, x, times))
        return squared

    def _itoh_tsujii(self, m: Module) -> None:
        """Each stage holds (a²)^(2^ones − 1), and raises `ones` by one step of the chain."""
        m.d.comb += self.i.ready.eq(self.o.ready | ~self.o.valid)
        base = self._square(m, self.i.payload)
        valid, power, ones = self.i.valid, base, 1
        for step in _addition_chain(self.field.m - 1):
            other = power if step == ones else base
            result = product(m, self.field, self._square(m, power, step), other)
            ones += step
            inputs = valid, base, result
            valid = Signal(name=f"valid_{ones}")
            base = Signal(self.field.m, name=f"base_{ones}", reset_less=True)
            power = Signal(self.field.m, name=f"power_{ones}", reset_less=True)
            with m.If(self.i.ready):
                m.d.sync += [r.eq(x) for r, x in zip((valid, base, power), inputs, strict=True)]
        m.d.comb += [self.o.valid.eq(valid), self.o.payload.eq(power)]

    def _multiply_and_square(self, m: Module) -> None:
        """From 1, m − 1 steps x → (ax)² reach a^(2 + 4 + ... + 2^(m−1))."""
        base = Signal(self.field.m)
        step = Signal(range(self.field.m - 1))
        busy = Signal()
        result = self._square(m, product(m, self.field, self.o.payload, base))

        m.d.comb += self.i.ready.eq(~busy & (self.o.ready | ~self.o.valid))
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.If(fires(self.i)):
            m.d.sync += [base.eq(self.i.payload), self.o.payload.eq(1), busy.eq(1)]
        with m.Elif(busy):
            m.d.sync += self.o.payload.eq(result)
            with m.If(increment(m, step, self.field.m - 1)):
                m.d.sync += [busy.eq(0), self.o.valid.eq(1)]


def _addition_chain(target: int) -> list[int]:
    """Steps that lead from 1 to `target`. Each adds either 1 or the sum so far."""
    if target == 1:
        return []
    step = 1 if target % 2 else target // 2
    return [*_addition_chain(target - step), step]
