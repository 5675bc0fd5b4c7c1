"""A user's own file, with a masked adder that has a fault for each setting."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.sw.host.lab import Block


class Adder(wiring.Component):
    """Holds a + b in two shares, and gives their sum."""

    i: In(stream.Signature(data.StructLayout({"a": 8, "b": 8})))
    mask: In(8)
    o: Out(stream.Signature(8))
    longest_pause = 1

    def __init__(self, fault=None):
        self.fault = fault
        super().__init__()

    def elaborate(self, platform):
        m, shares, used = Module(), [Signal(8), Signal(8)], Signal(2)
        total = (self.i.payload.a + self.i.payload.b)[:8]
        if self.fault == "rare":
            total = Mux(self.i.payload.a == 77, 0, total)
        if self.fault == "a zero mask":
            total = total ^ (self.mask[:4] == 0)
        if self.fault == "second use":
            total = total ^ used[1]
        m.d.comb += self.o.payload.eq(shares[0] ^ shares[1])
        m.d.comb += self.i.ready.eq(self.o.ready | ~self.o.valid | (self.fault == "no stalls"))
        if self.fault == "waits for ready":
            m.d.comb += self.i.ready.eq(self.o.ready)
        with m.If(self.i.ready):
            m.d.sync += self.o.valid.eq(self.i.valid | (self.fault == "surplus") & self.o.valid)
            with m.If(self.i.valid):
                m.d.sync += [shares[0].eq(total ^ self.mask), shares[1].eq(self.mask)]
                m.d.sync += used.eq(used + 1)
        if self.fault == "stops":
            m.d.sync += self.o.valid.eq(0)
        return m


class Triggered(Adder):
    trigger: Out(1)

    def elaborate(self, platform):
        m = super().elaborate(platform)
        m.d.comb += self.trigger.eq(self.i.valid)
        return m


def inputs(random):
    return {"i": [{"a": random.getrandbits(8), "b": random.getrandbits(8)} for _ in range(2)]}


def model(given):
    return {"o": [(word["a"] + word["b"]) % 256 for word in given["i"]]}


def with_fault(fault):
    return Block(lambda: Adder(fault), inputs, model, masks=["mask"])


def sweepable(right=True):
    return with_fault(None if right else "stops")


def needing(params):
    return with_fault(None)


adder, seldom_wrong, stopping = map(with_fault, (None, "rare", "stops"))
unmasked = Block(Adder, inputs, model)
mistaken = Block(Adder, inputs, lambda given: {"o": given["j"]}, masks=["mask"])
