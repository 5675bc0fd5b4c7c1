"""Streams to and from a memory port. Addresses and counts are in the port's words."""

from typing import cast

from amaranth import Cat, Module, Mux, ResetInserter, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.memory_port import MemoryPort, memory_port, reads_in_flight
from litepqc.cores.common.streams import Pack, Unpack, fires, gate, increment

_MOST_SHIFTED = 64  # Parts. A longer word would take too long to pad by shifting zeros in.


def _word_bytes(width: int) -> int:
    if width < 8 or width % 8:
        raise ValueError(f"a word must be whole bytes, not {width} bits")
    return width // 8


class Reader(wiring.Component):
    """Reads ahead, so that it gives a word each cycle while latency is below about `depth`.

    Ports:
        start: The `address` and `count` of a run of words. Offering it cancels what is left of the
            previous run, from the next cycle on. It is taken once the memory has answered every
            earlier read. To cancel a run without starting another, give a count of 0.
        words: The run.
        bytes: The same run, lowest byte first. Take a run from only one of the two.
    """

    start: stream.Interface
    words: stream.Interface
    bytes: stream.Interface
    memory: MemoryPort

    def __init__(self, address_width: int, width: int, depth: int | None = None) -> None:
        self.width, self.word_bytes = width, _word_bytes(width)
        self.depth = depth or reads_in_flight(width)
        self._withdrawing = Signal()
        run = data.StructLayout({"address": address_width, "count": address_width + 1})
        super().__init__(
            {
                "start": In(stream.Signature(run)),
                "words": Out(stream.Signature(width)),
                "bytes": Out(stream.Signature(8)),
                "memory": Out(memory_port(address_width, width)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.fifo = fifo = SyncFIFOBuffered(width=self.width, depth=self.depth + 1)
        m.d.comb += [
            fifo.w_en.eq(self.memory.response.valid),
            fifo.w_data.eq(self.memory.response.payload),
        ]
        buffered = cast(stream.Interface, fifo.r_stream)
        m.d.sync += self._withdrawing.eq(self.start.valid & ~self.start.ready)
        self._ask(m, buffered)
        self._deliver(m, buffered)
        return m

    def _ask(self, m: Module, buffered: stream.Interface) -> None:
        """Asks for a word only when the FIFO is sure to have room for it."""
        request, run = self.memory.request, self.start.payload
        address, unasked = Signal.like(run.address), Signal.like(run.count)
        owed = Signal(range(self.depth + 1))
        asking = Signal()
        with m.If(request.ready | ~request.valid):
            m.d.comb += asking.eq(unasked.any() & (owed != self.depth) & ~self._withdrawing)
            m.d.sync += request.valid.eq(asking)
        with m.If(asking != fires(buffered)):
            m.d.sync += owed.eq(owed + Mux(asking, 1, -1))
        with m.If(asking):
            m.d.sync += unasked.eq(unasked - 1)
        with m.If(fires(request)):
            m.d.sync += address.eq(address + 1)

        m.d.comb += request.payload.address.eq(address)
        m.d.comb += self.start.ready.eq(self._withdrawing & (owed == 0))
        with m.If(fires(self.start)):
            m.d.sync += [address.eq(run.address), unasked.eq(run.count)]

    def _deliver(self, m: Module, buffered: stream.Interface) -> None:
        unpack = Unpack(8, self.word_bytes)
        m.submodules.unpack = ResetInserter(self._withdrawing)(unpack)
        wiring.connect(m, unpack.o, wiring.flipped(self.bytes))
        for sink in (self.words, unpack.i):
            m.d.comb += [
                sink.valid.eq(buffered.valid & ~self._withdrawing),
                sink.payload.eq(buffered.payload),
            ]
        m.d.comb += buffered.ready.eq(self.words.ready | unpack.i.ready | self._withdrawing)


class Writer(wiring.Component):
    """Writes bytes, or other parts of `unit` bits, one each cycle, to successive words.

    Ports:
        start: The address of the next word. Flush any earlier bytes first.
        i: The bytes.
        flush: Pads an unfinished word with zeros. It is taken once the memory port has accepted
            the write of every word.
    """

    start: stream.Interface
    i: stream.Interface
    flush: stream.Interface
    memory: MemoryPort

    def __init__(self, address_width: int, width: int, unit: int = 8) -> None:
        self.word_bytes, self.unit, self._parts = _word_bytes(width), unit, width // unit
        super().__init__(
            {
                "start": In(stream.Signature(address_width)),
                "i": In(stream.Signature(unit)),
                "flush": In(stream.Signature(0)),
                "memory": Out(memory_port(address_width, width)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        request, filled = self.memory.request, Signal(range(self._parts))
        gather = self._shift_in if self._parts <= _MOST_SHIFTED else self._put_in_place
        words = gather(m, filled)

        address = Signal.like(self.start.payload)
        m.d.comb += [
            request.valid.eq(words.valid),
            request.payload.write.eq(1),
            request.payload.address.eq(address),
            request.payload.data.eq(words.payload),
            words.ready.eq(request.ready),
            self.start.ready.eq(1),
            self.flush.ready.eq(~filled.any() & ~words.valid),
        ]
        with m.If(self.start.valid):
            m.d.sync += address.eq(self.start.payload)
        with m.Elif(fires(request)):
            m.d.sync += address.eq(address + 1)
        return m

    def _shift_in(self, m: Module, filled: Signal) -> stream.Interface:
        """Words from a shift register, in which each byte of padding takes a cycle."""
        m.submodules.pack = pack = Pack(self.unit, self._parts)
        gate(m, self.i, pack.i, ~self.flush.valid)
        with m.If(self.flush.valid):
            m.d.comb += [pack.i.valid.eq(filled.any()), pack.i.payload.eq(0)]
        with m.If(fires(pack.i)):
            increment(m, filled, self._parts)
        return pack.o

    def _put_in_place(self, m: Module, filled: Signal) -> stream.Interface:
        """Words that begin as zeros, and so need no padding. Each takes a cycle more to leave."""
        words = stream.Signature(8 * self.word_bytes).create()
        m.d.comb += self.i.ready.eq(~words.valid & ~self.flush.valid)
        with m.If(fires(words)):
            m.d.sync += [words.valid.eq(0), words.payload.eq(0)]
        with m.Elif(fires(self.i)):
            m.d.sync += words.payload.word_select(filled, self.unit).eq(self.i.payload)
            m.d.sync += words.valid.eq(increment(m, filled, self._parts))
        with m.Elif(self.flush.valid & filled.any()):
            m.d.sync += [words.valid.eq(1), filled.eq(0)]
        return words


class Arbiter(wiring.Component):
    """Merges the requests of `clients` through one register. The lowest number goes first.

    Responses go to the client that read last, so only one at a time may have reads outstanding.
    """

    clients: list[MemoryPort]
    memory: MemoryPort

    def __init__(self, address_width: int, width: int, clients: int) -> None:
        port = memory_port(address_width, width)
        super().__init__({"clients": In(port).array(clients), "memory": Out(port)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        request, response = self.memory.request, self.memory.response
        asking = Cat(client.request.valid for client in self.clients)
        free = request.ready | ~request.valid
        reader = Signal(len(self.clients))
        winner = Signal.like(request.payload)
        with m.If(free):
            m.d.sync += [request.valid.eq(asking.any()), request.payload.eq(winner)]
        for k, client in reversed(list(enumerate(self.clients))):
            m.d.comb += [
                client.request.ready.eq(free & ~asking[:k].any()),
                client.response.valid.eq(response.valid & reader[k]),
                client.response.payload.eq(response.payload),
                client.idle.eq(self.memory.idle & ~request.valid),
            ]
            with m.If(asking[k]):
                m.d.comb += winner.eq(client.request.payload)
            with m.If(fires(client.request) & ~client.request.payload.write):
                m.d.sync += reader.eq(1 << k)
        return m
