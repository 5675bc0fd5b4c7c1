"""SHAKE256 in the shape that a program uses it."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import fires
from litepqc.cores.hashes.shake import Shake256


class Hasher(wiring.Component):
    """Takes a message from `prefix`, `i` and `end` in turn, and gives its hash without limit.

    Ports:
        restart: A pulse that clears the state for a new message.
        bytes: The next byte of the hash.
        words: Or its next four. They must begin `phase` bytes after a multiple of four.
        busy: High while any of those streams is moving, or is waited for.
    """

    restart: Signal
    prefix: stream.Interface
    i: stream.Interface
    end: stream.Interface
    bytes: stream.Interface
    words: stream.Interface
    busy: Signal

    def __init__(self, phase: int, *, serial: bool) -> None:
        self.phase, self.serial = phase, serial
        super().__init__(
            {
                "restart": In(1),
                "prefix": In(stream.Signature(8)),
                "i": In(stream.Signature(8)),
                "end": In(stream.Signature(0)),
                "bytes": Out(stream.Signature(8)),
                "words": Out(stream.Signature(32)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.shake = shake = Shake256(serial=self.serial)
        message = (self.prefix, self.i, self.end)
        m.d.comb += [
            shake.restart.eq(self.restart),
            self.busy.eq(shake.i.valid | self.bytes.ready | self.words.ready),
            shake.i.valid.eq(Cat(port.valid for port in message).any()),
            shake.i.payload.data.eq(Mux(self.prefix.valid, self.prefix.payload, self.i.payload)),
            shake.i.payload.end.eq(self.end.valid),
            *(port.ready.eq(shake.i.ready) for port in message),
        ]

        # `word` holds the next byte, at `index`. Four bytes reach on into the word behind it.
        word, index, full = Signal(32), Signal(2), Signal()
        m.d.comb += [
            self.bytes.valid.eq(full),
            self.bytes.payload.eq(word.word_select(index, 8)),
            self.words.valid.eq(full & shake.o.valid),
            self.words.payload.eq(Cat(word, shake.o.payload).bit_select(8 * self.phase, 32)),
            shake.o.ready.eq(~full | self.words.ready | self.bytes.ready & index.all()),
        ]
        with m.If(fires(self.bytes)):
            m.d.sync += index.eq(index + 1)
        with m.If(fires(self.bytes) & index.all()):
            m.d.sync += full.eq(0)
        with m.If(fires(shake.o)):
            m.d.sync += [word.eq(shake.o.payload), full.eq(1)]
        with m.If(self.restart):
            m.d.sync += [word.eq(0), index.eq(0), full.eq(0)]
        return m
