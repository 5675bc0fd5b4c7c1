"""Makes the frames that leave."""

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import delayed, fires, forward
from litepqc.cores.network import frames
from litepqc.cores.network.frames import (
    ADDRESS,
    HEADER_WORDS,
    MOST_WORDS,
    PEER,
    SIZE,
    WORD,
    swapped,
)
from litepqc.cores.network.messages import COUNTER_BYTES
from litepqc.cores.network.packet_queue import PacketQueue

ENVELOPE = data.StructLayout({"peer": PEER, "counter": 8 * COUNTER_BYTES, "words": SIZE})
_SHORTEST_WORDS = 15
_IP_HEADER_BYTES, _HOPS = 20, 64


class Sender(wiring.Component):
    """Sends datagrams and ARP replies from `address`.

    Ports:
        envelope: A datagram's `peer`, its `counter`, and the number of its sealed `words`. It is
            taken at the datagram's end, and not copied. Withdrawing it drops the datagram.
        i: Those words.
        asker: Who is to have an ARP reply.
        o: The frames, without their checksums. A frame that has begun has no gap.
    """

    address: data.View
    envelope: stream.Interface
    i: stream.Interface
    asker: stream.Interface
    o: stream.Interface

    def __init__(self) -> None:
        super().__init__(
            {
                "address": In(ADDRESS),
                "envelope": In(stream.Signature(ENVELOPE)),
                "i": In(stream.Signature(32)),
                "asker": In(stream.Signature(PEER)),
                "o": Out(stream.Signature(WORD)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.queue = queue = PacketQueue()
        forward(m, queue.o, self.o)
        count, last = Signal(range(MOST_WORDS)), Signal(range(MOST_WORDS))
        made, datagram, reply = queue.i.payload, self._datagram(m), self._arp_reply(m)
        m.d.comb += made.last.eq(count == last)
        with m.If(fires(queue.i)):
            m.d.sync += count.eq(count + 1)

        with m.FSM():
            with m.State("IDLE"):
                m.d.sync += count.eq(0)
                with m.If(self.asker.valid):
                    m.d.sync += last.eq(_SHORTEST_WORDS - 1)
                    m.next = "ARP"
                with m.Elif(self.envelope.valid):
                    m.d.sync += last.eq(HEADER_WORDS - 1 + self.envelope.payload.words)
                    m.next = "HEADER"

            with m.State("ARP"):
                m.d.comb += [queue.i.valid.eq(1), made.word.eq(reply.word_select(count[:4], 32))]
                with m.If(queue.i.ready & made.last):
                    m.d.comb += self.asker.ready.eq(1)
                    m.next = "COMMIT"

            with m.State("HEADER"):
                m.d.comb += [queue.i.valid.eq(1), made.word.eq(datagram.word_select(count[:4], 32))]
                with m.If(queue.i.ready & (count == HEADER_WORDS - 1)):
                    m.next = "BODY"
                with m.If(~self.envelope.valid):
                    m.next = "DISCARD"

            with m.State("BODY"):
                m.d.comb += [queue.i.valid.eq(self.i.valid), self.i.ready.eq(queue.i.ready)]
                m.d.comb += made.word.eq(self.i.payload)
                with m.If(~self.envelope.valid):
                    m.next = "DISCARD"
                with m.Elif(fires(self.i) & made.last):
                    m.d.comb += self.envelope.ready.eq(1)
                    m.next = "COMMIT"

            for state, ending in {"COMMIT": queue.commit, "DISCARD": queue.discard}.items():
                with m.State(state):
                    m.d.comb += ending.eq(1)
                    m.next = "IDLE"
        return m

    def _datagram(self, m: Module) -> Value:
        """Its lengths and its checksum take some cycles, and are ready by their turn."""
        header, own, envelope = Signal(frames.DATAGRAM), self.address, self.envelope.payload
        udp_bytes, ip_bytes = Signal(16), Signal(16)
        m.d.sync += udp_bytes.eq(frames.UDP_BYTES + (envelope.words << 2))
        m.d.sync += ip_bytes.eq(_IP_HEADER_BYTES + frames.UDP_BYTES + (envelope.words << 2))
        halves = [ip[k : k + 16] for ip in (own.ip, envelope.peer.ip) for k in (0, 16)]
        fixed = frames.IPV4.value + frames.WHOLE.value + (frames.IS_UDP.value << 8 | _HOPS)
        total = delayed(m, delayed(m, sum(halves)) + swapped(ip_bytes) + fixed)
        for _ in range(2):
            total = delayed(m, total[:16] + total[16:])
        m.d.comb += [
            header.to_mac.eq(envelope.peer.mac),
            header.from_mac.eq(frames.mac_of(own.ip)),
            header.type.eq(frames.IS_IP),
            header.version.eq(frames.IPV4),
            header.ip_bytes.eq(swapped(ip_bytes)),
            header.fragment.eq(frames.WHOLE),
            header.hops.eq(_HOPS),
            header.protocol.eq(frames.IS_UDP),
            header.checksum.eq(~total),
            Cat(header.from_ip, header.to_ip).eq(Cat(own.ip, envelope.peer.ip)),
            Cat(header.from_port, header.to_port).eq(Cat(own.port, envelope.peer.port)),
            header.udp_bytes.eq(swapped(udp_bytes)),
            header.counter.eq(envelope.counter),
        ]
        return header.as_value()

    def _arp_reply(self, m: Module) -> Value:
        header, ip, asker = Signal(frames.ARP), self.address.ip, self.asker.payload
        m.d.comb += [
            header.to_mac.eq(asker.mac),
            header.from_mac.eq(frames.mac_of(ip)),
            header.type.eq(frames.IS_ARP),
            header.kinds.eq(frames.IP_OVER_ETHERNET),
            header.operation.eq(frames.ANSWERING),
            Cat(header.sender_mac, header.sender_ip).eq(Cat(frames.mac_of(ip), ip)),
            Cat(header.target_mac, header.target_ip).eq(Cat(asker.mac, asker.ip)),
        ]
        return header.as_value()
