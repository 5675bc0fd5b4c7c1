"""Syndromes in the Goppa code of g²."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import require_power_of_two
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.field.gf import Field, planes, products, shift_in, square


class Syndrome(wiring.Component):
    """Sums S_j = Σ α^j scale² over a word's positions, for j < 2t.

    A batch of `lanes` positions takes 2t cycles, whatever their bits. The next batch goes in
    meanwhile, one position a cycle. The sums come out as a word's last batch completes them.

    Ports:
        i: A position: its `alpha`, its `scale` = 1/g(alpha), and the word's `bit` there. `last`
            ends the word. With it, `keep` has the next word added to this one.
        o: After each word, S_0 to S_(2t−1).
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, field: Field, t: int, lanes: int) -> None:
        if t < 1:
            raise ValueError(f"t must be at least 1, not {t}")
        require_power_of_two("lanes", lanes)
        self.field, self.t = field, t
        self.lanes = min(lanes, 2 ** t.bit_length())  # At most 2t can be loaded in time.
        self._batch = data.StructLayout(
            {
                "alphas": field.vector(self.lanes),
                "terms": field.vector(self.lanes),
                "last": 1,
                "keep": 1,
            }
        )
        position = data.StructLayout(
            {"alpha": field.m, "scale": field.m, "bit": 1, "last": 1, "keep": 1}
        )
        super().__init__({"i": In(stream.Signature(position)), "o": Out(stream.Signature(field.m))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        waiting = self._gather(m)
        batch = Signal(self._batch, reset_less=True)
        running, j = Signal(), Signal(range(2 * self.t))
        raised = products(m, self.field, planes(batch.terms), planes(batch.alphas))

        advance = Signal()
        m.d.comb += advance.eq(self.o.ready | ~self.o.valid)
        with m.If(advance & running):
            m.d.sync += batch.terms.eq(Cat(raised))
            increment(m, j, 2 * self.t)
        with m.If(advance & (~running | (j == 2 * self.t - 1))):
            m.d.comb += waiting.ready.eq(1)
            m.d.sync += [batch.eq(waiting.payload), running.eq(waiting.valid)]
        self._accumulate(m, advance, running, j, batch)
        return m

    def _gather(self, m: Module) -> stream.Interface:
        """Collects positions into batches. The lanes that a short batch leaves free hold zeros."""
        batches = stream.Signature(self._batch).create()
        batch, position, filled = batches.payload, self.i.payload, Signal(range(self.lanes))
        term = Signal(self.field.m)
        m.d.comb += [
            term.eq(Mux(position.bit, square(self.field, position.scale), 0)),
            self.i.ready.eq(~batches.valid),
        ]
        with m.If(fires(self.i)):
            m.d.sync += [
                batch.alphas.eq(Cat(shift_in(planes(batch.alphas), position.alpha))),
                batch.terms.eq(Cat(shift_in(planes(batch.terms), term))),
                batch.last.eq(position.last),
                batch.keep.eq(position.keep),
            ]
            m.d.sync += batches.valid.eq(increment(m, filled, self.lanes) | position.last)
        with m.If(fires(batches)):
            m.d.sync += [batches.valid.eq(0), batch.terms.eq(0), filled.eq(0)]
        return batches

    def _accumulate(
        self, m: Module, advance: Value, running: Value, j: Value, batch: "data.View[Any]"
    ) -> None:
        """Adds the lanes together, and a cycle later adds that to S_j."""
        m.submodules.sums = sums = ram(self.field.m, 2 * self.t)
        read, write = sums.read_port(), sums.write_port()
        share, index = Signal(self.field.m, reset_less=True), Signal.like(j)
        valid, last, carried, carrying = Signal(), Signal(), Signal(), Signal()
        m.d.comb += [
            read.addr.eq(j),
            read.en.eq(advance),
            write.addr.eq(index),
            write.data.eq(share ^ Mux(carried, read.data, 0)),
            write.en.eq(valid),
        ]
        with m.If(advance):
            m.d.sync += [
                share.eq(Cat(plane.xor() for plane in planes(batch.terms))),
                index.eq(j),
                valid.eq(running),
                last.eq(batch.last),
                carried.eq(carrying),
                self.o.valid.eq(valid & last),
                self.o.payload.eq(write.data),
            ]
            with m.If(running & (j == 2 * self.t - 1)):
                m.d.sync += carrying.eq(~batch.last | batch.keep)
