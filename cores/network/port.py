"""All between a MAC, a memory and a CPU's registers."""

from amaranth import Module, ResetInserter, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.cipher.aead import TAG_WORDS
from litepqc.cores.common.dma import Arbiter
from litepqc.cores.common.memory_port import MemoryPort, memory_port
from litepqc.cores.common.streams import delayed, forward
from litepqc.cores.network.frames import ADDRESS, WORD
from litepqc.cores.network.inbox import REQUEST, Inbox, transfer_layout
from litepqc.cores.network.messages import DATA_HEAD_WORDS
from litepqc.cores.network.outbox import Outbox
from litepqc.cores.network.packet_queue import PacketQueue
from litepqc.cores.network.receiver import ARRIVING, Receiver
from litepqc.cores.network.sender import Sender
from litepqc.cores.network.tunnel import Tunnel


class Port(wiring.Component):
    """Moves sealed blocks between a network and a memory, and passes requests to a CPU.

    A message that arrives may have up to `data_bytes` of data. The memory's words must have a
    multiple of 32 bits. The other ports are those of a `Tunnel`, an `Inbox` and an `Outbox`.

    Ports:
        address: The device's own.
        arriving, leaving: Frames, without their checksums.
        forget: Ends the session, and wipes its keys and all its plain text within 1,100 cycles. The
            next session must not begin before that.
    """

    address: data.View
    arriving: stream.Interface
    leaving: stream.Interface
    forget: Signal
    key: stream.Interface
    keyed: Signal
    request: stream.Interface
    reply: stream.Interface
    replying: Signal
    transfer: data.View
    allow: Signal
    erase: Signal
    left: Signal
    writing: Signal
    send: Signal
    sending: Signal
    memory: MemoryPort

    def __init__(self, address_width: int, width: int, data_bytes: int) -> None:
        self.sealed_words = DATA_HEAD_WORDS + data_bytes // 4 + TAG_WORDS
        self._sizes = address_width, width
        super().__init__(self.signature_for(address_width, width))

    @staticmethod
    def signature_for(address_width: int, width: int) -> wiring.Signature:
        transfer = transfer_layout(address_width, width)
        return wiring.Signature(
            {
                "address": In(ADDRESS),
                "arriving": In(stream.Signature(ARRIVING)),
                "leaving": Out(stream.Signature(WORD)),
                "key": In(stream.Signature(32)),
                "request": Out(stream.Signature(REQUEST)),
                "reply": In(stream.Signature(32)),
                "transfer": In(transfer),
                "left": Out(transfer["words"].width),
                **dict.fromkeys(("forget", "allow", "erase", "send"), In(1)),
                **dict.fromkeys(("keyed", "writing", "replying", "sending"), Out(1)),
                "memory": Out(memory_port(address_width, width)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, tunnel = Module(), Tunnel(self.sealed_words)
        m.submodules.tunnel = ResetInserter(delayed(m, self.forget))(tunnel)
        m.submodules.receiver = receiver = Receiver(self.sealed_words)
        m.submodules.sender = sender = Sender()
        m.submodules.opened = opened = PacketQueue()
        m.submodules.inbox = inbox = Inbox(*self._sizes)
        m.submodules.outbox = outbox = Outbox(*self._sizes)
        m.submodules.arbiter = arbiter = Arbiter(*self._sizes, clients=2)

        for source, sink in [
            (self.arriving, receiver.i),
            (receiver.o, tunnel.datagrams),
            (tunnel.opened, opened.i),
            (opened.o, inbox.i),
            (inbox.request, self.request),
            (self.reply, outbox.reply),
            (outbox.size, tunnel.size),
            (outbox.plain, tunnel.plain),
            (tunnel.envelope, sender.envelope),
            (tunnel.sealed, sender.i),
            (receiver.asker, sender.asker),
            (sender.o, self.leaving),
            (self.key, tunnel.key),
        ]:
            forward(m, source, sink)
        for client, port in zip((inbox, outbox), arbiter.clients, strict=True):
            wiring.connect(m, client.memory, port)
            m.d.comb += [client.keyed.eq(self.keyed), client.transfer.eq(self.transfer)]
        wiring.connect(m, arbiter.memory, wiring.flipped(self.memory))

        m.d.sync += tunnel.blocked.eq(inbox.request.valid)
        m.d.comb += [
            self.keyed.eq(tunnel.keyed),
            receiver.address.eq(self.address),
            receiver.listening.eq(self.keyed),
            sender.address.eq(self.address),
            opened.commit.eq(tunnel.commit),
            opened.discard.eq(tunnel.discard | ~self.keyed),
            inbox.allow.eq(self.allow),
            inbox.erase.eq(self.erase),
            self.left.eq(inbox.left),
            self.writing.eq(inbox.writing),
            outbox.send.eq(self.send),
            self.sending.eq(outbox.sending),
            self.replying.eq(outbox.replying),
        ]
        with m.If(~self.keyed):
            m.d.comb += receiver.o.ready.eq(1)
        return m
