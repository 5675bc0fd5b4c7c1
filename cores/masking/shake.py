"""SHAKE256 of a message in two shares."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.hashes.keccak import LANES
from litepqc.cores.hashes.keccak_serial import SerialKeccak
from litepqc.cores.hashes.shake import RATE_LANES, SUFFIX
from litepqc.cores.masking.shares import Shared, shared

FRESH_BITS = 8 * LANES
MESSAGE = data.StructLayout({"data": shared(8), "end": 1})


class _KeccakShare(SerialKeccak):
    """All steps but χ are linear, so each share has a Keccak of its own.

    Its χ lacks only the cross terms, which have a register beside the one that χ ends in. Whenever
    χ is skipped, their masks are still added, so the state is shared anew from its clearing on.
    """

    def __init__(self, number: int, fresh: Value, moved: Sequence[Sequence[Signal]]) -> None:
        super().__init__(RATE_LANES)
        self._number, self._fresh, self._moved = number, fresh, moved

    def _chi_iota(self, m: Module, moved: Sequence[Value], constant: Value) -> list[Value]:
        m.d.comb += [a.eq(b) for a, b in zip(self._moved[self._number], moved, strict=True)]
        return super()._chi_iota(m, moved, Const(0) if self._number else constant)

    def _completed(self, m: Module, slices: Sequence[Value], unmoved: Value) -> list[Value]:
        own, other = self._moved[self._number], self._moved[1 - self._number]
        rows = range(0, LANES, 5)
        terms = Cat(own[y + (x + 1) % 5] & other[y + (x + 2) % 5] for y in rows for x in range(5))
        cross = Signal(FRESH_BITS, name=f"cross_share_{self._number}")
        cleared = Signal()  # A clearing skips χ too, and ends as `unmoved` first rises.
        m.d.sync += cleared.eq(cleared | unmoved)
        m.d.sync += cross.eq(Mux(cleared & ~unmoved, terms, 0) ^ self._fresh)
        return [lane ^ cross.word_select(k, 8) for k, lane in enumerate(slices)]


class MaskedShake256(wiring.Component):
    """Absorbs or squeezes a byte in each cycle, and pauses for 276 after every 136 bytes.

    No register holds a value that depends on the message, other than through one share of it.

    Ports:
        i: Both shares of each byte as `data`, and then a word with `end` set.
        fresh: Random bits, new in every cycle.
        o: Once the message is closed, both shares of each byte of its hash, without limit.
        restart: High for a cycle, at any time, to clear the state for a new message.
    """

    i: stream.Interface
    fresh: Signal
    o: stream.Interface
    restart: Signal

    def __init__(self) -> None:
        self.longest_pause = 440
        super().__init__(
            {
                "i": In(stream.Signature(MESSAGE)),
                "fresh": In(FRESH_BITS),
                "o": Out(stream.Signature(shared(8))),
                "restart": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, given = Module(), self.i.payload
        moved = [[Signal(8, name=f"moved_{k}_share_{j}") for k in range(LANES)] for j in range(2)]
        keccaks = [_KeccakShare(k, self.fresh, moved) for k in range(2)]
        m.submodules.share_0, m.submodules.share_1 = keccaks
        ready, last = keccaks[0].i.ready, keccaks[0].last
        visiting, absorbing, padding = Signal(), Signal(), Signal(8)

        with m.FSM():
            with m.State("ABSORB"):
                m.d.comb += [visiting.eq(self.i.valid), self.i.ready.eq(ready & ~self.restart)]
                m.d.comb += absorbing.eq(~given.end)
                with m.If(given.end):
                    m.d.comb += padding.eq(SUFFIX | last << 7)
                with m.If(self.i.valid & given.end & ready):
                    m.next = "PAD"
                    with m.If(last):
                        m.next = "SQUEEZE"
            with m.State("PAD"):
                m.d.comb += [visiting.eq(1), padding.eq(last << 7)]
                with m.If(last & ready):
                    m.next = "SQUEEZE"
            with m.State("SQUEEZE"):
                m.d.comb += [self.o.valid.eq(ready), visiting.eq(self.o.ready)]

        addend = Shared(given.data).when(absorbing) ^ padding
        m.d.comb += Shared(each.i.payload for each in keccaks).eq(addend)
        m.d.comb += [each.i.valid.eq(visiting) for each in keccaks]
        m.d.comb += Shared(self.o.payload).eq(Shared(each.word for each in keccaks))
        return ResetInserter(self.restart)(m)
