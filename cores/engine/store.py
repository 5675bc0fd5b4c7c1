"""The RAM that holds the engine's secrets."""

from amaranth import Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import Buffer, fires, forward


class Store(wiring.Component):
    """`size` bytes, or words of another `width`, read and written in order at one each cycle.

    Ports:
        seek: The `address` of the next byte, whether to `read` from there or to write, and
            whether to go on `backwards`. It withdraws the byte on `o`. A seek for reading leaves
            the place for writing as it is, so the two can go on side by side.
        i: Bytes to write.
        o: Bytes read, without limit.
        poke: A byte of `data` for any `address`. It waits while `i` is valid.

    If it is `buffered`, the first byte is a cycle later, and the RAM may lie far from its reader.
    In reset it reads the byte at `resting`, which a masked engine must move off its key.
    Unless it is `persistent`, it is wiped after each use.
    """

    seek: stream.Interface
    i: stream.Interface
    o: stream.Interface
    poke: stream.Interface

    def __init__(
        self, size: int, width: int = 8, *, buffered: bool = False, persistent: bool = True
    ) -> None:
        self.size, self.width, self.buffered, self.persistent = size, width, buffered, persistent
        self.resting = 0
        place = data.StructLayout({"address": range(size), "read": 1, "backwards": 1})
        super().__init__(
            {
                "seek": In(stream.Signature(place)),
                "i": In(stream.Signature(width)),
                "o": Out(stream.Signature(width)),
                "poke": In(
                    stream.Signature(data.StructLayout({"address": range(size), "data": width}))
                ),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = memory = ram(self.width, self.size, persistent=self.persistent)
        read, write = memory.read_port(), memory.write_port()
        seek, reading = self.seek.payload, Signal()
        address = self._pointer(m, self.seek.valid & ~seek.read, fires(self.i))
        output = self._buffer(m) if self.buffered else self.o
        m.d.comb += [
            self.seek.ready.eq(1),
            self.i.ready.eq(1),
            self.poke.ready.eq(~self.i.valid),
            write.en.eq(self.i.valid | self.poke.valid),
            write.addr.eq(Mux(self.i.valid, address, self.poke.payload.address)),
            write.data.eq(Mux(self.i.valid, self.i.payload, self.poke.payload.data)),
            read.en.eq(reading & (output.ready | ~output.valid)),
            read.addr.eq(self._pointer(m, self.seek.valid & seek.read, read.en)),
            output.payload.eq(read.data),
        ]
        with m.If(read.en):
            m.d.sync += output.valid.eq(1)
        with m.If(self.seek.valid):
            m.d.sync += [reading.eq(seek.read), output.valid.eq(0)]
        return m

    def _buffer(self, m: Module) -> stream.Interface:
        buffer = Buffer(self.width)
        m.submodules.buffer = ResetInserter(self.seek.valid)(buffer)
        forward(m, buffer.o, self.o)
        return buffer.i

    def _pointer(self, m: Module, seeking: Value, moving: Value) -> Signal:
        first = self.resting
        address, backwards, seek = Signal(range(self.size), init=first), Signal(), self.seek.payload
        with m.If(seeking):
            m.d.sync += [address.eq(seek.address), backwards.eq(seek.backwards)]
        with m.Elif(moving):
            m.d.sync += address.eq(address + Mux(backwards, -1, 1))
        return address
