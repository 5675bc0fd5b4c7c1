"""Sorts the frames that arrive."""

from amaranth import Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.cipher.aead import TAG_WORDS
from litepqc.cores.common.streams import fires, forward
from litepqc.cores.network import frames
from litepqc.cores.network.frames import (
    ADDRESS,
    HEADER_WORDS,
    MOST_WORDS,
    PEER,
    WORD,
    Header,
)
from litepqc.cores.network.messages import REQUEST_WORDS
from litepqc.cores.network.packet_queue import PacketQueue

ARRIVING = data.StructLayout({"word": 32, "last": 1, "damaged": 1})


class Receiver(wiring.Component):
    """Keeps the datagrams for `address`, notes the ARP requests for it, and drops all else.

    A datagram may go on after `sealed_words`, but only with zeros, which are left out. It never
    holds the line up, so what it has no room for is lost.

    Ports:
        listening: While it is low, no datagram is kept.
        i: The frames, without their checksums.
        o: Each datagram's header, and its sealed words.
        asker: Who waits for an ARP reply.
    """

    address: data.View
    listening: Signal
    i: stream.Interface
    o: stream.Interface
    asker: stream.Interface

    def __init__(self, sealed_words: int) -> None:
        self.sealed_words = sealed_words
        super().__init__(
            {
                "address": In(ADDRESS),
                "listening": In(1),
                "i": In(stream.Signature(ARRIVING)),
                "o": Out(stream.Signature(WORD)),
                "asker": Out(stream.Signature(PEER)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, arriving, taken = Module(), self.i.payload, fires(self.i)
        m.submodules.queue = queue = PacketQueue()
        forward(m, queue.o, self.o)
        ended, damaged, unwanted, in_filler = (Signal() for _ in range(4))
        count = Signal(range(MOST_WORDS + 1))
        header, has_header = frames.gather_header(m, arriving.word, taken, ended)

        m.d.comb += [
            self.i.ready.eq(~ended),
            queue.i.valid.eq(taken & ~in_filler & ~unwanted),
            queue.i.payload.word.eq(arriving.word),
        ]
        m.d.sync += ended.eq(taken & arriving.last)
        with m.If(taken):
            m.d.sync += [count.eq(count + 1), damaged.eq(damaged | arriving.damaged)]
            with m.If(count == HEADER_WORDS + self.sealed_words - 1):
                m.d.sync += in_filler.eq(1)
            with m.If(~self.listening | (count == MOST_WORDS)):
                m.d.sync += unwanted.eq(1)
            with m.If(in_filler & arriving.word.any() | ~in_filler & ~queue.i.ready):
                m.d.sync += unwanted.eq(1)

        is_ours = self._is_datagram(m, frames.DATAGRAM(header), count) & ~unwanted
        with m.If(self.asker.ready):
            m.d.sync += self.asker.valid.eq(0)
        with m.If(ended):
            m.d.sync += [each.eq(0) for each in (count, damaged, unwanted, in_filler)]
            m.d.comb += [queue.commit.eq(1), queue.discard.eq(~is_ours | damaged)]
        self._note_asker(m, frames.ARP(header[: frames.ARP.size]), ended & has_header & ~damaged)
        return m

    def _is_datagram(self, m: Module, header: Header, count: Signal) -> Value:
        """No checksum of IP or UDP is needed, since the frame has one and the message a tag."""
        fits, words = Signal(), Signal(15)
        m.d.sync += [
            words.eq(HEADER_WORDS + frames.words_after_header(header)),
            fits.eq(
                (header.to_mac == frames.mac_of(self.address.ip))
                & (header.type == frames.IS_IP)
                & (header.version == frames.IPV4)
                & ((header.fragment & frames.FRAGMENT_BITS) == 0)
                & (header.protocol == frames.IS_UDP)
                & (header.to_ip == self.address.ip)
                & (header.to_port == self.address.port)
                & (frames.swapped(header.udp_bytes)[:2] == frames.UDP_BYTES % 4)
            ),
        ]
        return fits & (count == words) & (count >= HEADER_WORDS + REQUEST_WORDS + TAG_WORDS)

    def _note_asker(self, m: Module, header: Header, ended: Value) -> None:
        asks, asker = Signal(), self.asker
        m.d.sync += asks.eq(
            (header.type == frames.IS_ARP)
            & (header.kinds == frames.IP_OVER_ETHERNET)
            & (header.operation == frames.ASKING)
            & (header.target_ip == self.address.ip)
        )
        with m.If(~asker.valid):
            m.d.sync += asker.valid.eq(ended & asks)
            m.d.sync += asker.payload.mac.eq(header.sender_mac)
            m.d.sync += asker.payload.ip.eq(header.sender_ip)
