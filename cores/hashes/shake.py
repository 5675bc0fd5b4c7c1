"""The extendable-output function SHAKE256 of FIPS 202."""

from amaranth import Module, Mux, ResetInserter, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Pack, fires, forward, increment
from litepqc.cores.hashes.keccak import Keccak
from litepqc.cores.hashes.keccak_serial import SerialKeccak
from litepqc.cores.hashes.keccak_tiny import TinyKeccak

RATE_LANES = 17
SUFFIX = 0x1F
"""The four bits that mark a SHAKE message, and the first bit of the padding."""

MESSAGE = data.StructLayout({"data": 8, "end": 1})


class Shake256(wiring.Component):
    """Absorbs a byte or squeezes a word in each cycle, and pauses for 25 after every 136 bytes.

    If `serial`, it takes a quarter of the logic: a word then needs 4 cycles, and a pause 276.
    If `tiny`, it takes far less again: a word needs 8 cycles, and a pause 42,120.
    Timing depends only on the length of the message.

    Ports:
        i: The message as `data` bytes, closed by a word with `end` set, whose `data` is ignored.
        o: Once the message is closed, output without limit, as 32-bit little-endian words.
        restart: High for a cycle, at any time, to clear the state for a new message, as reset
            does. `i` is not ready in that cycle, and `o` is withdrawn after it.
    """

    i: stream.Interface
    o: stream.Interface
    restart: Signal

    def __init__(self, serial: bool = False, *, tiny: bool = False) -> None:
        self._keccak = TinyKeccak if tiny else SerialKeccak if serial else Keccak
        self.longest_pause = 42_120 if tiny else 440 if serial else 60
        super().__init__(
            {"i": In(stream.Signature(MESSAGE)), "o": Out(stream.Signature(32)), "restart": In(1)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.keccak = keccak = self._keccak(RATE_LANES)

        # Bytes gather in `word`, which is zero again once it has been added to the state.
        word, whole = Signal(keccak.width), Signal()
        filled = Signal(range(keccak.width // 8))
        m.d.comb += keccak.i.payload.eq(word)
        with m.If(fires(keccak.i)):
            m.d.sync += [word.eq(0), whole.eq(0)]

        output = self.o
        if keccak.width < 32:
            m.submodules.pack = pack = Pack(keccak.width, 32 // keccak.width)
            forward(m, pack.o, self.o)
            output = pack.i
        m.d.comb += output.payload.eq(keccak.word)

        with m.FSM():
            with m.State("ABSORB"):
                m.d.comb += [
                    keccak.i.valid.eq(whole),
                    self.i.ready.eq((keccak.i.ready | ~whole) & ~self.restart),
                ]
                with m.If(fires(self.i)):
                    byte = Mux(self.i.payload.end, SUFFIX, self.i.payload.data)
                    m.d.sync += word.word_select(filled, 8).eq(byte)
                    m.d.sync += whole.eq(increment(m, filled, keccak.width // 8))
                    with m.If(self.i.payload.end):
                        m.next = "PAD"
            with m.State("PAD"):
                m.d.comb += keccak.i.valid.eq(1)
                with m.If(keccak.last & keccak.i.ready):
                    m.d.comb += keccak.i.payload[-1].eq(1)
                    m.next = "SQUEEZE"
            with m.State("SQUEEZE"):
                m.d.comb += [output.valid.eq(keccak.i.ready), keccak.i.valid.eq(output.ready)]

        return ResetInserter(self.restart)(m)
