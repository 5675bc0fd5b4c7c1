"""Where the GF(2) systemizer keeps its row operations: on chip, or behind a memory port.

A record is one word of `panel` bits for each row. Records reveal the secret key.
"""

from typing import cast

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of, ceil_div
from litepqc.cores.common.memory_port import MemoryPort, memory_port, reads_in_flight
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import Pack, Queue, Unpack, fires, forward, increment


class RecordPort(wiring.PureInterface):
    """Ports, as the systemizer sees them. It never writes while it reads.

    rewind: Forgets all records.
    write: The words of the next record.
    fetch: Asks for all the records so far.
    read: Their words.
    """

    rewind: stream.Interface
    write: stream.Interface
    fetch: stream.Interface
    read: stream.Interface


def record_port(rows: int, panel: int) -> wiring.Signature:
    """The signature of a `RecordPort`."""
    return wiring.Signature(
        {
            "rewind": Out(stream.Signature(0)),
            "write": Out(stream.Signature(panel)),
            "fetch": Out(stream.Signature(0)),
            "read": In(stream.Signature(panel)),
        }
    )


def record_words(rows: int, panel: int, width: int) -> int:
    """Words of `width` bits that all records take in memory, where each is padded to whole ones."""
    return ceil_div(rows, panel) * ceil_div(rows * panel, width)


def read_ahead(panel: int, width: int) -> int:
    """Words that are fetched while the strip fills its tables, if the memory sets the pace.

    A port that is wider than a panel is ahead anyway, and a narrow panel's tables are soon full.
    """
    return 4 * panel if width <= panel and 4 * panel > 2 * reads_in_flight(width) else 0


class RecordRam(wiring.Component):
    """Records in block RAM, a word each cycle."""

    port: RecordPort

    PAGE_BITS = 11
    """Pages are wiped side by side. These are as deep as a block RAM is when it is 9 bits wide."""

    def __init__(self, rows: int, panel: int) -> None:
        self.rows, self.panel = rows, panel
        super().__init__({"port": In(record_port(rows, panel))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port, depth = self.port, self.rows * ceil_div(self.rows, self.panel)
        stored, next_word = Signal(range(depth + 1)), Signal(range(depth + 1))
        reading, fetched, advance = Signal(), Signal(), port.read.ready | ~port.read.valid
        m.d.comb += [
            port.rewind.ready.eq(1),
            port.write.ready.eq(1),
            port.fetch.ready.eq(~reading),
            port.read.payload.eq(self._pages(m, depth, stored, next_word, advance)),
        ]
        m.d.sync += stored.eq(Mux(port.rewind.valid, 0, stored + port.write.valid))
        with m.If(advance):
            m.d.sync += [fetched.eq(reading), port.read.valid.eq(fetched)]
            with m.If(reading):
                m.d.sync += [next_word.eq(next_word + 1), reading.eq(next_word + 1 != stored)]
        with m.If(fires(port.fetch)):
            m.d.sync += [next_word.eq(0), reading.eq(1)]
        return m

    def _pages(self, m: Module, depth: int, stored: Value, wanted: Value, advance: Value) -> Value:
        """Writes at `stored`. Returns the word that was `wanted` two advances ago.

        The pages lie all over the chip, so each has a register, which is zero unless it is read.
        """
        bits, given = min(depth.bit_length() - 1, self.PAGE_BITS), self.port.write
        words: list[Value] = []
        for number, start in enumerate(range(0, depth, 2**bits)):
            m.submodules[f"page_{number}"] = page = ram(self.panel, min(2**bits, depth - start))
            read, write = page.read_port(), page.write_port()
            m.d.comb += [
                write.en.eq(given.valid & (stored[bits:] == number)),
                write.addr.eq(stored),
                write.data.eq(given.payload),
                read.en.eq(advance),
                read.addr.eq(wanted),
            ]
            chosen, word = Signal(), Signal(self.panel)
            with m.If(advance):
                m.d.sync += [chosen.eq(wanted[bits:] == number), word.eq(Mux(chosen, read.data, 0))]
            words.append(word)
        return any_of(words)


class ExternalRecords(wiring.Component):
    """Records in memory from word `base` on, each padded to whole words of `width` bits.

    Ports:
        wipe: A pulse that starts to overwrite the whole region with zeros. Give it only while the
            systemizer is idle.
        busy: High until that has been asked of the memory.
    """

    port: RecordPort
    memory: MemoryPort
    wipe: Signal
    busy: Signal

    def __init__(self, rows: int, panel: int, base: int, address_width: int, width: int) -> None:
        self.rows, self.panel, self.base, self.width = rows, panel, base, width
        self.size = record_words(rows, panel, width)
        super().__init__(
            {
                "port": In(record_port(rows, panel)),
                "memory": Out(memory_port(address_width, width)),
                "wipe": In(1),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port, request = self.port, self.memory.request
        # Half as many cover the latency if a word lasts for several rows.
        in_flight = reads_in_flight(self.width) if self.width <= self.panel else 16
        m.submodules.fifo = fifo = SyncFIFO(width=self.width, depth=in_flight)
        words, padding = self._pack(m)
        fetched = cast(stream.Interface, fifo.r_stream)  # The stubs mistype it.
        if depth := read_ahead(self.panel, self.width):
            m.submodules.ahead = ahead = Queue(self.width, depth)
            forward(m, fetched, ahead.i)
            self._unpack(m, ahead.o)
        else:
            self._unpack(m, fetched)

        stored, offset = Signal(range(self.size + 1)), Signal(range(self.size + 1))
        asked = Signal(range(in_flight + 1))
        asking = fires(request) & ~request.payload.write
        m.d.sync += asked.eq(asked + asking - fires(fetched))
        m.d.comb += [
            request.payload.address.eq(self.base + offset),
            fifo.w_en.eq(self.memory.response.valid),
            fifo.w_data.eq(self.memory.response.payload),
        ]
        with m.If(fires(request)):
            m.d.sync += offset.eq(offset + 1)

        with m.FSM(init="WRITE"):
            with m.State("WIPE"):
                m.d.comb += [self.busy.eq(1), request.valid.eq(1), request.payload.write.eq(1)]
                with m.If(request.ready & (offset == self.size - 1)):
                    m.d.sync += offset.eq(0)
                    m.next = "WRITE"

            with m.State("WRITE"):
                m.d.comb += [
                    request.valid.eq(words.valid),
                    request.payload.write.eq(1),
                    request.payload.data.eq(words.payload),
                    words.ready.eq(request.ready),
                    port.fetch.ready.eq(~words.valid & ~padding),
                    port.rewind.ready.eq(port.fetch.ready),
                    self.busy.eq(self.wipe),
                ]
                with m.If(fires(port.rewind) | fires(port.fetch) | self.wipe):
                    m.d.sync += [offset.eq(0), stored.eq(offset)]
                with m.If(self.wipe):
                    m.next = "WIPE"
                with m.Elif(fires(port.fetch)):
                    m.next = "READ"

            with m.State("READ"):
                m.d.comb += request.valid.eq((offset != stored) & (asked != in_flight))
                with m.If(offset == stored):
                    m.next = "WRITE"

        return m

    def _padding(self, m: Module, padded: stream.Interface) -> Value:
        """Whether the word now on `padded` only fills out its record's last memory word."""
        length = self.rows + -self.rows % ceil_div(self.width, self.panel)
        position = Signal(range(length))
        with m.If(fires(padded)):
            increment(m, position, length)
        return position >= self.rows

    def _pack(self, m: Module) -> tuple[stream.Interface, Value]:
        m.submodules.pack = gearbox = _resize(self.panel, self.width)
        padding = self._padding(m, gearbox.i)
        m.d.comb += [
            gearbox.i.valid.eq(self.port.write.valid | padding),
            gearbox.i.payload.eq(Mux(padding, 0, self.port.write.payload)),
            self.port.write.ready.eq(gearbox.i.ready & ~padding),
        ]
        return gearbox.o, padding

    def _unpack(self, m: Module, words: stream.Interface) -> None:
        m.submodules.unpack = gearbox = _resize(self.width, self.panel)
        forward(m, words, gearbox.i)
        padding = self._padding(m, gearbox.o)
        m.d.comb += [
            self.port.read.valid.eq(gearbox.o.valid & ~padding),
            self.port.read.payload.eq(gearbox.o.payload),
            gearbox.o.ready.eq(self.port.read.ready | padding),
        ]


def _resize(i_width: int, o_width: int) -> Pack | Unpack:
    if i_width <= o_width:
        return Pack(i_width, o_width // i_width)
    return Unpack(o_width, i_width // o_width)
