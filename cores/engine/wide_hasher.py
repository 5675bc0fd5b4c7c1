"""A `Sponge` in the shape that a program uses it."""

from amaranth import Cat, Module, Mux, ResetInserter, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Buffer, fires, forward, increment
from litepqc.cores.hashes.sponge import Hash, Sponge


class WideHasher(wiring.Component):
    """Does what a `Hasher` does, and also moves whole words wherever bytes have filled one.

    Ports:
        restart, prefix, i, end, bytes, busy: As a `Hasher`'s, but a restart takes a cycle longer.
        kind, seeds: The sponge's.
        i_words: More of the message.
        words: More of the hash.
        runs: What the seeds give.
    """

    restart: Signal
    kind: Signal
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
                "kind": In(Hash),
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
        m.d.sync += sponge.restart.eq(self.restart)
        with m.If(self.restart):
            m.d.sync += sponge.kind.eq(self.kind)
        forward(m, self.seeds, sponge.seeds)

        # The sponge's sequencer lies among its states, far from all that gives and takes words.
        into, out_of = Buffer(sponge.i.payload.shape()), Buffer(sponge.o.payload.shape())
        forward(m, into.o, sponge.i)
        forward(m, sponge.o, out_of.i)
        parts = {
            "gather": self._gather(into.i),
            "into": into,
            "out_of": out_of,
            "spread": self._spread(out_of.o),
        }
        for name, part in parts.items():
            m.submodules[name] = ResetInserter(sponge.restart)(part)
        m.d.comb += self.busy.eq(
            sponge.i.valid | self.i.valid | self.bytes.ready | self.words.ready
        )
        return m

    def _spread(self, word: stream.Interface) -> Module:
        """Offers the sponge's output in all three shapes.

        An `Unpack` would do for the bytes, but would put `valid` into the long path of `ready`.
        """
        m, size = Module(), self._sponge.width // 8
        given = Signal(range(size))
        with m.If(fires(self.bytes)):
            last = increment(m, given, size)
        m.d.comb += [
            *(port.valid.eq(word.valid) for port in (self.bytes, self.words, self.runs)),
            self.bytes.payload.eq(word.payload[0].word_select(given, 8)),
            self.words.payload.eq(word.payload[0]),
            self.runs.payload.eq(word.payload),
            word.ready.eq(self.bytes.ready & last | self.words.ready | self.runs.ready),
        ]
        return m

    def _gather(self, word: stream.Interface) -> Module:
        """Bytes gather in the `word` for the sponge, where the first of each clears the others."""
        m, size = Module(), self._sponge.width // 8
        narrow, filled = (self.prefix, self.i, self.end), Signal(range(size))
        byte = Mux(self.prefix.valid, self.prefix.payload, self.i.payload)
        byte = Mux(self.end.valid, self._sponge.suffix, byte)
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
