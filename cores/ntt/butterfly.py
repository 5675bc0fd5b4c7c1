"""One butterfly of the transform, in either direction."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import delayed
from litepqc.cores.ntt.modulus import Modulus


class Butterfly(wiring.Component):
    """Takes two residues and a twiddle factor in each cycle, and answers after `latency` cycles.

    With w for the `twiddle` divided by `modulus.scaled(1)`, it gives

        a + w·b and a − w·b, or if `inverse`
        (a + b) / 2 and w·(a − b)

    Both directions use one multiplier and one pair of adders, in opposite orders.

    Ports:
        inverse: It must not change while any pair is under way.
        i: `a`, `b` and the `twiddle`.
        o: The new `a` and `b`. They cannot be kept waiting.
    """

    inverse: Signal
    i: stream.Interface
    o: stream.Interface

    def __init__(self, modulus: Modulus) -> None:
        self.modulus, self.latency = modulus, modulus.latency + 3
        pair = {"a": modulus.bits, "b": modulus.bits}
        given = data.StructLayout(pair | {"twiddle": modulus.bits})
        super().__init__(
            {
                "inverse": In(1),
                "i": In(stream.Signature(given, always_ready=True)),
                "o": Out(stream.Signature(data.StructLayout(pair), always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, modulus, given = Module(), self.modulus, self.i.payload

        def either(forward: Value, inverse: Value) -> Value:
            return delayed(m, Mux(self.inverse, inverse, forward))

        left, right = Signal(modulus.bits), Signal(modulus.bits)
        total, difference = modulus.add(left, right), modulus.subtract(left, right)
        twiddle = either(given.twiddle, delayed(m, given.twiddle))
        product = Signal(modulus.bits)
        m.d.comb += product.eq(modulus.reduced(m, either(given.b, difference) * twiddle))
        waited = delayed(m, either(given.a, total), modulus.latency)
        m.d.comb += [
            left.eq(either(waited, given.a)),
            right.eq(either(product, given.b)),
            self.o.payload.a.eq(either(total, modulus.halve(waited))),
            self.o.payload.b.eq(either(difference, product)),
            self.o.valid.eq(delayed(m, self.i.valid, self.latency, reset=True)),
        ]
        return m
