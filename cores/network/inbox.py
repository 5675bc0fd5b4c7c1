"""Takes the messages that have been opened: blocks for the memory, and requests for the CPU."""

from amaranth import Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.dma import Writer
from litepqc.cores.common.memory_port import MemoryPort, memory_port
from litepqc.cores.common.streams import delayed, fires
from litepqc.cores.network.frames import WORD
from litepqc.cores.network.messages import Message

HEAD = data.StructLayout({"kind": 8, "target": 8, "sequence": 16})
REQUEST = data.StructLayout({"head": HEAD, "length": 32, "offset": 32})


def transfer_layout(address_width: int, width: int) -> data.StructLayout:
    """The `address` is in the memory's words, and the `words` are of 32 bits."""
    words = address_width + (width // 32).bit_length()
    return data.StructLayout({"address": address_width, "words": words, "sequence": 16})


class Inbox(wiring.Component):
    """Writes data only where the CPU has allowed it, and only in their order.

    Ports:
        keyed: While it is low, all messages are dropped, and nothing is allowed.
        i: The messages.
        request: One for the CPU, once all before it have been written. Those behind it wait.
        transfer: Either strobe takes it, and it must then stay for a cycle.
        allow: Has the data with its `sequence` written there. A last word is padded with zeros.
        erase: Has zeros written there.
        left: The words of that transfer that have not yet come.
        writing: High until they have all reached the memory.
    """

    keyed: Signal
    i: stream.Interface
    request: stream.Interface
    transfer: data.View
    allow: Signal
    erase: Signal
    left: Signal
    writing: Signal
    memory: MemoryPort

    def __init__(self, address_width: int, width: int) -> None:
        transfer = transfer_layout(address_width, width)
        super().__init__(
            {
                "keyed": In(1),
                "i": In(stream.Signature(WORD)),
                "request": Out(stream.Signature(REQUEST)),
                "transfer": In(transfer),
                "allow": In(1),
                "erase": In(1),
                "left": Out(transfer["words"].width),
                "writing": Out(1),
                "memory": Out(memory_port(address_width, width)),
            }
        )
        self._writer = Writer(address_width, width, unit=32)
        self._open, self._erasing = Signal(name="open"), Signal(name="erasing")
        self._sequence = Signal(16, name="sequence")

    def elaborate(self, platform: object) -> Module:
        m, copying = Module(), Signal()
        self._write(m, copying)
        m.submodules.sorter = ResetInserter(~self.keyed)(self._sorter(copying))
        return m

    def _write(self, m: Module, copying: Value) -> None:
        writer, begins, is_open = self._writer, self.allow | self.erase, self._open
        m.submodules.writer = ResetInserter(begins)(writer)
        wiring.connect(m, writer.memory, wiring.flipped(self.memory))
        m.d.comb += [
            writer.start.valid.eq(delayed(m, begins, reset=True)),
            writer.start.payload.eq(self.transfer.address),
            writer.i.valid.eq(is_open & (self._erasing | copying & self.i.valid)),
            writer.i.payload.eq(Mux(copying, self.i.payload.word, 0)),
            writer.flush.valid.eq(~is_open),
        ]
        with m.If(fires(writer.i)):
            m.d.sync += [self.left.eq(self.left - 1), is_open.eq(self.left != 1)]
        with m.If(~self.keyed & ~self._erasing):
            m.d.sync += [self.left.eq(0), is_open.eq(0)]
        with m.If(~is_open & writer.flush.ready & self.memory.idle):
            m.d.sync += self.writing.eq(0)
        with m.If(begins):
            m.d.sync += [self.left.eq(self.transfer.words), is_open.eq(self.transfer.words != 0)]
            m.d.sync += [self._sequence.eq(self.transfer.sequence), self._erasing.eq(self.erase)]
            m.d.sync += self.writing.eq(1)

    def _sorter(self, copying: Signal) -> Module:
        m, request, word, last = (
            Module(),
            self.request.payload,
            self.i.payload.word,
            self.i.payload.last,
        )
        with m.FSM():
            with m.State("HEAD"):
                m.d.comb += self.i.ready.eq(1)
                with m.If(self.i.valid):
                    m.d.sync += request.head.eq(word)
                    m.next = "LENGTH"

            with m.State("LENGTH"):
                m.d.comb += self.i.ready.eq(1)
                with m.If(self.i.valid):
                    m.d.sync += request.length.eq(word)
                    m.next = "THIRD"

            with m.State("THIRD"), m.If(self.i.valid):
                is_due = (request.head.sequence == self._sequence) & (request.length == self.left)
                with m.If(request.head.kind == Message.DATA):
                    m.d.sync += copying.eq(is_due & ~self._erasing)
                    m.next = "DATA"
                with m.Elif(last):
                    m.d.comb += self.i.ready.eq(1)
                    m.d.sync += request.offset.eq(word)
                    m.next = "SETTLE"
                with m.Else():
                    m.next = "DATA"

            with m.State("DATA"):
                m.d.comb += self.i.ready.eq(~copying | ~self._open | self._writer.i.ready)
                with m.If(fires(self.i) & last):
                    m.d.sync += copying.eq(0)
                    m.next = "HEAD"

            with m.State("SETTLE"), m.If(self._open | ~self.writing):
                m.next = "REQUEST"

            with m.State("REQUEST"):
                m.d.comb += self.request.valid.eq(1)
                with m.If(self.request.ready):
                    m.next = "HEAD"
        return m
