"""Between a memory port of any width and a program that moves both words and bytes."""

from amaranth import Module, Mux, ResetInserter, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.dma import Writer
from litepqc.cores.common.memory_port import MemoryPort, memory_port
from litepqc.cores.common.streams import Buffer, Pack, Unpack, forward, gate


class Intake(wiring.Component):
    """Cuts or joins the words of a `Reader` into words of `width` bits.

    Ports:
        restart: While it is high, all that waits here is dropped.
        words: The next word.
        bytes: Or the next byte. Change over only between words.
    """

    i: stream.Interface
    restart: Signal
    words: stream.Interface
    bytes: stream.Interface

    def __init__(self, port_width: int, width: int) -> None:
        self.port_width, self.width = port_width, width
        super().__init__(
            {
                "i": In(stream.Signature(port_width)),
                "restart": In(1),
                "words": Out(stream.Signature(width)),
                "bytes": Out(stream.Signature(8)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, theirs, ours = Module(), self.port_width, self.width
        resize = Pack(theirs, ours // theirs) if theirs < ours else Unpack(ours, theirs // ours)
        m.submodules.resize = resize
        m.submodules.buffer = buffer = Buffer(ours)
        m.submodules.unpack = unpack = Unpack(8, ours // 8)
        forward(m, self.i, resize.i)
        forward(m, resize.o, buffer.i)
        forward(m, unpack.o, self.bytes)
        for sink in (self.words, unpack.i):
            m.d.comb += [sink.valid.eq(buffer.o.valid), sink.payload.eq(buffer.o.payload)]
        m.d.comb += buffer.o.ready.eq(self.words.ready | unpack.i.ready)
        return ResetInserter(self.restart)(m)


class Outlet(wiring.Component):
    """A `Writer` of both `words` of `width` bits and `bytes`, which must come to whole words."""

    start: stream.Interface
    words: stream.Interface
    bytes: stream.Interface
    flush: stream.Interface
    memory: MemoryPort

    def __init__(self, address_width: int, port_width: int, width: int) -> None:
        self.width = width
        self._writer = Writer(address_width, port_width, min(width, port_width))
        super().__init__(
            {
                "start": In(stream.Signature(address_width)),
                "words": In(stream.Signature(width)),
                "bytes": In(stream.Signature(8)),
                "flush": In(stream.Signature(0)),
                "memory": Out(memory_port(address_width, port_width)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.writer = writer = self._writer
        m.submodules.pack = pack = Pack(8, self.width // 8)
        m.submodules.buffer = buffer = Buffer(self.width)
        m.submodules.unpack = unpack = Unpack(writer.unit, self.width // writer.unit)
        wiring.connect(m, writer.memory, wiring.flipped(self.memory))
        forward(m, self.start, writer.start)
        forward(m, self.bytes, pack.i)
        m.d.comb += [
            buffer.i.valid.eq(pack.o.valid | self.words.valid),
            buffer.i.payload.eq(Mux(pack.o.valid, pack.o.payload, self.words.payload)),
            pack.o.ready.eq(buffer.i.ready),
            self.words.ready.eq(buffer.i.ready & ~pack.o.valid),
        ]
        forward(m, buffer.o, unpack.i)
        forward(m, unpack.o, writer.i)
        gate(m, self.flush, writer.flush, ~pack.o.valid & ~buffer.o.valid)
        return m
