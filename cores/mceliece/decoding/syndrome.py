"""Syndromes in the Goppa code of g², and the check that a word is in that of g."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import require_power_of_two
from litepqc.cores.common.ram import ReadPort, ram
from litepqc.cores.common.streams import fires, increment
from litepqc.cores.mceliece.field.gf import Field, planes, products, shift_in, square


class Syndrome(wiring.Component):
    """Sums S_j = Σ α^j scale² over a word's positions, for j < 2t.

    A word that is only to be checked gets the sums Σ α^j scale for j < t instead. They are the
    standard's parity checks, so they are all zero just if it is a codeword.

    A batch of `lanes` positions takes a cycle for each sum, whatever their bits. The next batch
    goes in meanwhile, one position a cycle. The syndromes wait in a RAM from the word's last batch
    on, and each takes a cycle to fetch. Words are checked while they wait.

    Ports:
        i: A position: its `alpha`, its `scale` = 1/g(alpha), and the word's `bit` there. `last`
            ends the word, and `check` is high all through one that is to be checked.
        o: After any other word, S_0 to S_(2t−1), at most one in three cycles.
        zeros: After a word that is checked, whether each of its t sums is zero.
    """

    i: stream.Interface
    o: stream.Interface
    zeros: stream.Interface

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
                "check": 1,
            }
        )
        position = data.StructLayout(
            {"alpha": field.m, "scale": field.m, "bit": 1, "last": 1, "check": 1}
        )
        self.longest_pause = 4 * t + 8
        super().__init__(
            {
                "i": In(stream.Signature(position)),
                "o": Out(stream.Signature(field.m)),
                "zeros": Out(stream.Signature(1, always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, t = Module(), self.t
        waiting = self._gather(m)
        batch, running = Signal(self._batch, reset_less=True), Signal()
        raised = products(m, self.field, planes(batch.terms), planes(batch.alphas))

        m.submodules.sums = sums = ram(self.field.m, 3 * t)  # The syndromes, and then the checks.
        read, address = sums.read_port(), Signal(range(3 * t))
        m.d.comb += read.addr.eq(address)
        fetching, unread = self._give(m, read, running & batch.last & ~batch.check)

        adding, ending = running & ~fetching, address.matches(2 * t - 1, 3 * t - 1)
        with m.If(adding):
            m.d.sync += [batch.terms.eq(Cat(raised)), address.eq(address + 1)]
        with m.If(~fetching & (~running | ending)):
            m.d.comb += waiting.ready.eq(waiting.payload.check | ~unread)
            m.d.sync += [
                batch.eq(waiting.payload),
                running.eq(fires(waiting)),
                address.eq(Mux(waiting.payload.check, 2 * t, 0)),
            ]

        carrying = Signal()  # Whether the word has had a batch before this one.
        with m.If(adding & ending):
            m.d.sync += carrying.eq(~batch.last)

        # The lanes are added together, and a cycle later that is added to the sum.
        write, carried, checked = sums.write_port(), Signal(), Signal()
        share = Signal(self.field.m, reset_less=True)
        m.d.comb += write.data.eq(share ^ Mux(carried, read.data, 0))
        m.d.sync += [
            share.eq(Cat(plane.xor() for plane in planes(batch.terms))),
            write.addr.eq(address),
            write.en.eq(adding),
            carried.eq(carrying),
            checked.eq(adding & batch.last & batch.check),
            self.zeros.valid.eq(checked),
            self.zeros.payload.eq(write.data == 0),
        ]
        return m

    def _gather(self, m: Module) -> stream.Interface:
        """Collects positions into batches. The lanes that a short batch leaves free hold zeros."""
        batches = stream.Signature(self._batch).create()
        batches.payload = batch = Signal(self._batch, reset_less=True)
        position, filled = self.i.payload, Signal(range(self.lanes))
        in_reset = Signal(init=1)  # It lies beside the batch, and the reset's source may not.
        scale = Mux(position.check, position.scale, square(self.field, position.scale))
        term = Signal(self.field.m)
        m.d.comb += [
            term.eq(Mux(position.bit, scale, 0)),
            self.i.ready.eq(~batches.valid & ~in_reset),
        ]
        with m.If(fires(self.i)):
            m.d.sync += [
                batch.alphas.eq(Cat(shift_in(planes(batch.alphas), position.alpha))),
                batch.terms.eq(Cat(shift_in(planes(batch.terms), term))),
                batch.last.eq(position.last),
                batch.check.eq(position.check),
            ]
            m.d.sync += batches.valid.eq(increment(m, filled, self.lanes) | position.last)
        with m.If(fires(batches) | in_reset):
            m.d.sync += [batches.valid.eq(0), batch.eq(0), filled.eq(0), in_reset.eq(0)]
        return batches

    def _give(self, m: Module, read: ReadPort, completing: Value) -> tuple[Signal, Signal]:
        """Fetches the syndromes, more slowly than the last batch is `completing` them.

        Returns whether that takes the port in this cycle, and whether any are still to be fetched.
        """
        j, unread, fetching, fetched = Signal(range(2 * self.t)), Signal(), Signal(), Signal()
        m.d.sync += [
            unread.eq(unread | completing),
            fetching.eq(unread & ~fetching & ~fetched & (self.o.ready | ~self.o.valid)),
            fetched.eq(fetching),
        ]
        with m.If(fetching):
            m.d.comb += read.addr.eq(j)
            m.d.sync += unread.eq(~increment(m, j, 2 * self.t))
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.If(fetched):
            m.d.sync += [self.o.valid.eq(1), self.o.payload.eq(read.data)]
        return fetching, unread
