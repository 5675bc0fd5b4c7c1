"""SHA-256 of whole messages, with one saved state."""

from typing import Any

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Pack, Unpack, delayed, fires, forward, increment
from litepqc.cores.hashes.sha256 import (
    LENGTH_BITS,
    MESSAGE,
    PAIR,
    ROUNDS,
    TURNS,
    Compressor,
    Mark,
    Padder,
    big_endian,
    initial_pair,
    round_constant,
)

DIGEST_BYTES = 32

_BLOCK_WORDS = 16


class Sha256(wiring.Component):
    """Hashes a block in every 68 cycles, while it takes the bytes of the next.

    Ports:
        start: Begins a message. If it is 1, the message goes on from the saved state.
        i: Its `data`, closed by a `mark` of END. With PAUSE instead, after one or more whole
            blocks, the state is saved and there is no digest.
        o: The digest's 32 bytes.
    """

    start: stream.Interface
    i: stream.Interface
    o: stream.Interface

    def __init__(self) -> None:
        self.longest_pause = 4 * (TURNS + ROUNDS)
        super().__init__(
            {
                "start": In(stream.Signature(1)),
                "i": In(stream.Signature(MESSAGE)),
                "o": Out(stream.Signature(8)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.padder = padder = Padder()
        m.submodules.pack = pack = Pack(8, 4)
        m.submodules.words = words = SyncFIFO(width=32, depth=2 * _BLOCK_WORDS)
        m.submodules.compressor = compressor = Compressor()
        m.submodules.unpack = unpack = Unpack(8, DIGEST_BYTES)
        block: Any = words.w_stream
        forward(m, self.i, padder.i)
        forward(m, padder.o, pack.i)
        forward(m, pack.o, block)
        forward(m, unpack.o, self.o)

        result, saved = (Array(Signal(PAIR.size) for _ in range(TURNS)) for _ in range(2))
        saved_length, resumed, pausing = Signal(LENGTH_BITS), Signal(), Signal()
        digest = (pair.word_select(half, 32) for half in range(2) for pair in reversed(result))
        m.d.comb += unpack.i.payload.eq(Cat(map(big_endian, digest)))
        m.d.comb += padder.start.payload.eq(Mux(self.start.payload, saved_length, 0))
        with m.If(fires(self.i)):
            m.d.sync += pausing.eq(self.i.payload.mark == Mark.PAUSE)

        chaining, turn = Signal(), Signal(range(TURNS))
        running, cycle = self._compress(m, compressor, words)
        first_state = Mux(resumed, saved[cycle[:2]], initial_pair(cycle[:2]))
        m.d.comb += [compressor.entering.eq(first_state), compressor.control.chaining.eq(chaining)]
        with m.FSM():
            with m.State("IDLE"):
                m.d.comb += [self.start.ready.eq(1), padder.start.valid.eq(self.start.valid)]
                m.d.sync += [resumed.eq(self.start.payload), chaining.eq(0)]
                with m.If(self.start.valid):
                    m.next = "BLOCKS"
            with m.State("BLOCKS"):
                m.d.sync += chaining.eq(chaining | (cycle == TURNS))
                with m.If(~padder.busy & ~pack.o.valid & ~words.r_rdy & ~running):
                    m.next = "LEAVING"
            with m.State("LEAVING"):
                m.d.comb += compressor.control.turning.eq(1)
                m.d.sync += result[turn].eq(compressor.leaving)
                with m.If(increment(m, turn, TURNS)):
                    m.next = "RESULT"
            with m.State("RESULT"):
                m.d.comb += unpack.i.valid.eq(~pausing)
                with m.If(pausing):
                    m.d.sync += [Cat(*saved).eq(Cat(*result)), saved_length.eq(padder.length)]
                with m.If(pausing | unpack.i.ready):
                    m.next = "IDLE"
        return m

    def _compress(self, m: Module, compressor: Compressor, words: SyncFIFO) -> tuple[Value, Value]:
        """Compresses each block once it is whole. Returns whether it does so, and the cycle."""
        running, cycle, control = Signal(), Signal(range(TURNS + ROUNDS)), compressor.control
        with m.If(running):
            last = increment(m, cycle, TURNS + ROUNDS)
        with m.If(~running | last):
            m.d.sync += running.eq(words.r_level >= _BLOCK_WORDS)
        m.d.comb += [
            control.turning.eq(running & (cycle < TURNS)),
            control.rounding.eq(cycle >= TURNS),
            control.expanding.eq(cycle > _BLOCK_WORDS),
            control.constant.eq(delayed(m, round_constant(cycle[:6]), 2)),
            words.r_en.eq(cycle.any() & ~control.expanding),
            compressor.word.eq(big_endian(words.r_data)),
        ]
        return running, cycle
