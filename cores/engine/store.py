"""The RAM that holds the engine's secrets."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import fires


class Store(wiring.Component):
    """`size` bytes, read and written in order at a byte each cycle.

    Ports:
        seek: The `address` of the next byte, whether to `read` from there or to write, and
            whether to go on `backwards`. It withdraws the byte on `o`. A seek for reading leaves
            the place for writing as it is, so the two can go on side by side.
        i: Bytes to write.
        o: Bytes read, without limit.
        poke: A byte of `data` for any `address`. It waits while `i` is valid.
    """

    seek: stream.Interface
    i: stream.Interface
    o: stream.Interface
    poke: stream.Interface

    def __init__(self, size: int) -> None:
        self.size = size
        place = data.StructLayout({"address": range(size), "read": 1, "backwards": 1})
        super().__init__(
            {
                "seek": In(stream.Signature(place)),
                "i": In(stream.Signature(8)),
                "o": Out(stream.Signature(8)),
                "poke": In(
                    stream.Signature(data.StructLayout({"address": range(size), "data": 8}))
                ),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = memory = ram(8, self.size, persistent=True)
        read, write = memory.read_port(), memory.write_port()
        seek, reading = self.seek.payload, Signal()
        address = self._pointer(m, self.seek.valid & ~seek.read, fires(self.i))
        m.d.comb += [
            self.seek.ready.eq(1),
            self.i.ready.eq(1),
            self.poke.ready.eq(~self.i.valid),
            write.en.eq(self.i.valid | self.poke.valid),
            write.addr.eq(Mux(self.i.valid, address, self.poke.payload.address)),
            write.data.eq(Mux(self.i.valid, self.i.payload, self.poke.payload.data)),
            read.en.eq(reading & (self.o.ready | ~self.o.valid)),
            read.addr.eq(self._pointer(m, self.seek.valid & seek.read, read.en)),
            self.o.payload.eq(read.data),
        ]
        with m.If(read.en):
            m.d.sync += self.o.valid.eq(1)
        with m.If(self.seek.valid):
            m.d.sync += [reading.eq(seek.read), self.o.valid.eq(0)]
        return m

    def _pointer(self, m: Module, seeking: Value, moving: Value) -> Signal:
        address, backwards, seek = Signal(range(self.size)), Signal(), self.seek.payload
        with m.If(seeking):
            m.d.sync += [address.eq(seek.address), backwards.eq(seek.backwards)]
        with m.Elif(moving):
            m.d.sync += address.eq(address + Mux(backwards, -1, 1))
        return address
