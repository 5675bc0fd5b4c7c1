"""The headers of the frames that the device takes and gives.

A frame goes four bytes to a word, the first lowest. Each field keeps the wire's order of bytes.
"""

from typing import TypeAlias

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import data

from litepqc.cores.network.messages import COUNTER_BYTES, MOST_DATAGRAM_BYTES


def _bytes(**sizes: int) -> dict[str, int]:
    return {name: 8 * size for name, size in sizes.items()}


_ETHERNET = _bytes(to_mac=6, from_mac=6, type=2)
DATAGRAM = data.StructLayout(
    _ETHERNET
    | _bytes(version=1, service=1, ip_bytes=2, number=2, fragment=2, hops=1, protocol=1)
    | _bytes(checksum=2, from_ip=4, to_ip=4)
    | _bytes(from_port=2, to_port=2, udp_bytes=2, udp_checksum=2, counter=COUNTER_BYTES)
)
ARP = data.StructLayout(
    _ETHERNET | _bytes(kinds=6, operation=2, sender_mac=6, sender_ip=4, target_mac=6, target_ip=4)
)
ADDRESS = data.StructLayout(_bytes(ip=4, port=2))
PEER = data.StructLayout(_bytes(mac=6, ip=4, port=2))
Header: TypeAlias = "data.View[data.StructLayout]"
WORD = data.StructLayout({"word": 32, "last": 1})

HEADER_WORDS = DATAGRAM.size // 32
MOST_WORDS = HEADER_WORDS + (MOST_DATAGRAM_BYTES - COUNTER_BYTES) // 4
SIZE = range(MOST_WORDS + 1)
"""Of a message, in words."""
UDP_BYTES = 8 + COUNTER_BYTES
"""What `udp_bytes` counts besides the sealed words."""


def swapped(value: Value) -> Value:
    """A field as a number, or a number as a field."""
    return Cat(value[k : k + 8] for k in reversed(range(0, len(value), 8)))


def _field(digits: str) -> Const:
    return Const(int.from_bytes(bytes.fromhex(digits), "little"), 4 * len(digits))


IS_IP, IS_ARP, IPV4, IS_UDP = _field("0800"), _field("0806"), _field("45"), _field("11")
WHOLE, FRAGMENT_BITS = _field("4000"), _field("3fff")
IP_OVER_ETHERNET, ASKING, ANSWERING = _field("000108000604"), _field("0001"), _field("0002")


def mac_of(ip: Value) -> Value:
    """The device's: a locally administered one, which differs wherever the IP address does."""
    return Cat(_field("0200"), ip)


def words_after_header(header: Header) -> Value:
    return swapped(header.udp_bytes)[2:] - UDP_BYTES // 4


def gather_header(m: Module, word: Value, taken: Value, restart: Value) -> tuple[Value, Value]:
    """Keeps the first words that are `taken` after a `restart`. Also returns when they all are."""
    header = Signal(DATAGRAM.size, reset_less=True)
    place = Signal(HEADER_WORDS + 1, init=1)
    for k in range(HEADER_WORDS):
        with m.If(place[k]):
            m.d.sync += header.word_select(k, 32).eq(word)
    with m.If(restart):
        m.d.sync += place.eq(1)
    with m.Elif(taken & ~place[-1]):
        m.d.sync += place.eq(place << 1)
    return header, place[-1]
