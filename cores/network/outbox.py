"""Makes the messages to seal: the CPU's replies, and blocks of the memory."""

from amaranth import Cat, Const, Module, Mux, ResetInserter, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.dma import Reader
from litepqc.cores.common.memory_port import MemoryPort, memory_port
from litepqc.cores.common.streams import Unpack, delayed, fires, forward
from litepqc.cores.common.wipe import Wiped
from litepqc.cores.network.frames import SIZE
from litepqc.cores.network.inbox import transfer_layout
from litepqc.cores.network.messages import DATA_BYTES, DATA_HEAD_WORDS, REPLY_WORDS, Message

_DATA_WORDS = DATA_BYTES // 4
_READ_AHEAD = 16


class Outbox(wiring.Component):
    """A reply goes between two messages of a transfer, so it never waits long.

    Ports:
        keyed: While it is low, nothing is sent, and nothing is kept.
        reply: Its words.
        replying: High from its last word until it has left.
        transfer: `send` takes it, and it must then stay for two cycles.
        send: Has those words sent as data with its `sequence`.
        sending: High until they have left.
        size, plain: For a `Tunnel`.
    """

    keyed: Signal
    reply: stream.Interface
    replying: Signal
    transfer: data.View
    send: Signal
    sending: Signal
    size: stream.Interface
    plain: stream.Interface
    memory: MemoryPort

    def __init__(self, address_width: int, width: int) -> None:
        super().__init__(
            {
                "keyed": In(1),
                "reply": In(stream.Signature(32)),
                "replying": Out(1),
                "transfer": In(transfer_layout(address_width, width)),
                "send": In(1),
                "sending": Out(1),
                "size": Out(stream.Signature(SIZE)),
                "plain": Out(stream.Signature(32)),
                "memory": Out(memory_port(address_width, width)),
            }
        )
        self._reader = Reader(address_width, width, _READ_AHEAD)
        self._words = Unpack(32, width // 32)

    def elaborate(self, platform: object) -> Module:
        m, reader, ratio = Module(), self._reader, self._words.ratio
        m.submodules.reader = wiped = Wiped(reader)
        m.submodules.words = ResetInserter(~self.sending)(self._words)
        m.submodules.maker = ResetInserter(~self.keyed)(self._maker())
        wiring.connect(m, reader.memory, wiring.flipped(self.memory))
        forward(m, reader.words, self._words.i)

        m.d.comb += wiped.use.eq(self.sending)
        with m.If(self.send):
            whole = (self.transfer.words + ratio - 1) >> (ratio - 1).bit_length()
            m.d.sync += reader.start.payload.eq(Cat(self.transfer.address, whole))
        with m.If(delayed(m, self.send, reset=True)):
            m.d.sync += reader.start.valid.eq(1)
        with m.If(reader.start.ready | ~self.sending):
            m.d.sync += reader.start.valid.eq(0)
        return m

    def _maker(self) -> Module:
        m, plain = Module(), self.plain
        reply, held = Signal(32 * REPLY_WORDS), Signal(REPLY_WORDS)
        left, sequence, count = Signal.like(self.transfer.words), Signal(16), Signal(SIZE)
        m.d.comb += self.reply.ready.eq(~self.replying)
        with m.If(fires(self.reply)):
            m.d.sync += [reply.eq(Cat(reply[32:], self.reply.payload)), held.eq(Cat(1, held))]
            m.d.sync += self.replying.eq(held[-2])
        with m.If(self.send):
            m.d.sync += [left.eq(self.transfer.words), sequence.eq(self.transfer.sequence)]
            m.d.sync += self.sending.eq(1)

        with m.FSM():
            with m.State("IDLE"):
                m.d.sync += count.eq(Mux(left < _DATA_WORDS, left, _DATA_WORDS))
                with m.If(self.replying):
                    m.d.sync += [self.size.valid.eq(1), self.size.payload.eq(REPLY_WORDS)]
                    m.next = "REPLY"
                with m.Elif(self.sending):
                    m.next = "SIZE"

            with m.State("REPLY"):
                m.d.comb += [plain.valid.eq(1), plain.payload.eq(reply)]
                with m.If(plain.ready):
                    m.d.sync += reply.eq(Cat(reply[32:], self.reply.payload))
                with m.If(self.size.ready):
                    m.d.sync += [each.eq(0) for each in (self.size.valid, self.replying, held)]
                    m.next = "IDLE"

            with m.State("SIZE"):
                m.d.sync += [self.size.valid.eq(1), self.size.payload.eq(DATA_HEAD_WORDS + count)]
                m.next = "HEAD"

            words = {"HEAD": Cat(Const(Message.DATA, 16), sequence), "LENGTH": left}
            for (state, word), following in zip(words.items(), ("LENGTH", "DATA"), strict=True):
                with m.State(state):
                    m.d.comb += [plain.valid.eq(1), plain.payload.eq(word)]
                    with m.If(plain.ready):
                        m.next = following

            with m.State("DATA"):
                forward(m, self._words.o, plain)
                with m.If(fires(plain)):
                    m.d.sync += left.eq(left - 1)
                with m.If(self.size.ready):
                    m.d.sync += [self.size.valid.eq(0), self.sending.eq(left != 0)]
                    m.next = "IDLE"
        return m
