"""The error vector e, from its positions to its bytes."""

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.bit_ram import BitRam
from litepqc.cores.params import Code
from litepqc.cores.streams import count, fires


class ErrorVector(wiring.Component):
    """Takes a position every two cycles, and gives a byte in every cycle.

    There are two banks. The q/32 cycles that wipe the old vector run beside the reading of the new
    one, and after reset; `i` waits for them.

    Ports:
        i: Exactly t positions, which replace the vector. Those from n up are ignored.
        read: Asks for the vector once. It is ready only if there is one, it is not being read,
            and no position of another has been offered.
        o: The n/8 bytes of the vector.
        busy: High while a bank is being wiped.
    """

    i: stream.Interface
    read: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, code: Code) -> None:
        self.code = code
        super().__init__(
            {
                "i": In(stream.Signature(code.m)),
                "read": In(stream.Signature(0)),
                "o": Out(stream.Signature(8)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        code = self.code

        # A bank has q bits, so positions from n up land where nothing is read.
        width = min(32, code.q)
        words = code.q // width
        m.submodules.banks = banks = BitRam(width, 2 * words)
        current = Signal()
        spare = ~current

        wiping, wiped = Signal(init=1), Signal(range(words))
        m.d.comb += [banks.wipe.valid.eq(wiping), banks.wipe.payload.eq(Cat(wiped, spare))]
        m.d.comb += self.busy.eq(wiping)
        with m.If(wiping):
            m.d.sync += wiping.eq(~count(m, wiped, words))

        taken, byte = Signal(range(code.t)), Signal(range(code.q // 8))
        split = exact_log2(width // 8)
        offered = Signal(split)
        m.d.comb += [
            banks.mark.payload.index.eq(Cat(self.i.payload, spare)),
            banks.mark.payload.enable.eq(1),
            banks.read.payload.eq(Cat(byte[split:], current)),
            self.o.payload.eq(banks.word.word_select(offered, 8)),
        ]
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)

        with m.FSM():
            with m.State("EMPTY"):  # As long as from HOLD, so the first vector is no quicker.
                with m.If(self.i.valid):
                    m.next = "LOAD"
            with m.State("LOAD"):
                with m.If(~wiping):
                    m.d.comb += [
                        banks.mark.valid.eq(self.i.valid),
                        self.i.ready.eq(banks.mark.ready),
                    ]
                with m.If(fires(self.i)):
                    with m.If(count(m, taken, code.t)):
                        m.next = "SWAP"
            with m.State("SWAP"):
                m.d.sync += [current.eq(spare), wiping.eq(1)]
                m.next = "HOLD"
            with m.State("HOLD"):
                with m.If(~self.o.valid & self.i.valid):
                    m.next = "LOAD"
                with m.Elif(~self.o.valid):
                    m.d.comb += self.read.ready.eq(1)
                    with m.If(self.read.valid):
                        m.next = "READ"
            with m.State("READ"):
                with m.If(self.o.ready | ~self.o.valid):
                    m.d.comb += banks.read.valid.eq(1)
                    m.d.sync += [self.o.valid.eq(1), offered.eq(byte)]
                    with m.If(count(m, byte, code.n // 8)):
                        m.next = "HOLD"
        return m
