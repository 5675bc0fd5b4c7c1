"""A `Sponge` in the shape that a program uses it."""

from amaranth import Cat, Module, Mux, ResetInserter, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Buffer, Unpack, fires, forward, increment
from litepqc.cores.hashes.shake import SUFFIX
from litepqc.cores.hashes.sponge import Sponge


class WideHasher(wiring.Component):
    """Does what a `Hasher` does, and also moves whole words wherever bytes have filled one.

    Ports:
        restart, prefix, i, end, bytes, busy: As a `Hasher`'s, but a restart takes a cycle longer.
        shake128, seeds: The sponge's.
        i_words: More of the message.
        words: More of the hash.
        runs: What the seeds give.
    """

    restart: Signal
    shake128: Signal
    prefix: stream.Interface
    i: stream.Interface
    i_words: stream.Interface
    end: stream.Interface
    bytes: stream.Interface
    words: stream.Interface
    seeds: stream.Interface
    runs: stream.Interface
    busy: Signal

    def __init__(self, sponge: Sponge) -> None:
        self._sponge = sponge
        super().__init__(
            {
                "restart": In(1),
                "shake128": In(1),
                "prefix": In(stream.Signature(8)),
                "i": In(stream.Signature(8)),
                "i_words": In(stream.Signature(sponge.width)),
                "end": In(stream.Signature(0)),
                "bytes": Out(stream.Signature(8)),
                "words": Out(stream.Signature(sponge.width)),
                "seeds": In(stream.Signature(sponge.seeds.payload.shape())),
                "runs": Out(stream.Signature(sponge.o.payload.shape())),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.sponge = sponge = self._sponge
        m.d.sync += [sponge.restart.eq(self.restart), sponge.shake128.eq(self.shake128)]
        forward(m, self.seeds, sponge.seeds)
        m.submodules.gather = ResetInserter(sponge.restart)(self._gather())

        # The sponge's sequencer lies among its states, far from all that takes its output.
        buffer = Buffer(sponge.o.payload.shape())
        m.submodules.buffer = ResetInserter(sponge.restart)(buffer)
        forward(m, sponge.o, buffer.i)

        output, unpack = buffer.o, Unpack(8, sponge.width // 8)
        m.submodules.unpack = ResetInserter(sponge.restart)(unpack)
        forward(m, unpack.o, self.bytes)
        for sink in (unpack.i, self.words):
            m.d.comb += [sink.valid.eq(output.valid), sink.payload.eq(output.payload[0])]
        m.d.comb += [
            self.runs.valid.eq(output.valid),
            self.runs.payload.eq(output.payload),
            output.ready.eq(unpack.i.ready | self.words.ready | self.runs.ready),
            self.busy.eq(sponge.i.valid | self.i.valid | self.bytes.ready | self.words.ready),
        ]
        return m

    def _gather(self) -> Module:
        """Bytes gather in the sponge's input, where the first of each word clears the others."""
        m, word, size = Module(), self._sponge.i, self._sponge.width // 8
        narrow, filled = (self.prefix, self.i, self.end), Signal(range(size))
        byte = Mux(
            self.end.valid, SUFFIX, Mux(self.prefix.valid, self.prefix.payload, self.i.payload)
        )
        free = (word.ready | ~word.valid) & ~self._sponge.restart
        m.d.comb += [port.ready.eq(free) for port in (*narrow, self.i_words)]
        with m.If(free):
            m.d.sync += [word.valid.eq(self.i_words.valid), word.payload.last.eq(self.end.valid)]
            with m.If(Cat(port.valid for port in narrow).any()):
                with m.If(filled == 0):
                    m.d.sync += word.payload.data.eq(0)
                m.d.sync += word.payload.data.word_select(filled, 8).eq(byte)
                m.d.sync += word.valid.eq(increment(m, filled, size) | self.end.valid)
        with m.If(fires(self.i_words)):
            m.d.sync += word.payload.data.eq(self.i_words.payload)
        return m
