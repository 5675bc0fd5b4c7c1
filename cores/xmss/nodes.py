"""The nodes that are on chip."""

from typing import Any

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import Pack, Unpack, fires, forward
from litepqc.cores.hashes.sha256 import PAIR, TURNS, big_endian
from litepqc.cores.xmss.params import CHAINS

NODE = range(256)
PAIR_PLACE = data.StructLayout({"turn": range(TURNS), "node": NODE})
_BANKS = 2
"""RAMs for each half of a pair. Shallower ones would be wiped sooner, but nextpnr's static placer
cannot part four RAMs whose wiring is the same."""


class Node(enum.IntEnum):
    """Where things lie among the nodes."""

    RESULT = 0
    """A leaf or a root. The ends of the chains lie from here on, while it is made."""
    DIGEST = CHAINS
    PRF_STATE = CHAINS + 1
    """SHA-256 after [3] and PUB_SEED, with which every key and mask begins."""
    SECRET_STATE = CHAINS + 2
    """SHA-256 after [4] and SK_SEED, with which every chain's start begins."""
    PUBLIC_SEED = CHAINS + 3
    BLOCK = CHAINS + 4
    SIGNATURE = CHAINS + 6
    """A one-time signature, and then a path."""
    PATH = 2 * CHAINS + 6


class Nodes(wiring.Component):
    """`count` nodes, which are moved as the lanes' pairs, or as bytes, or as words of four bytes.

    Ports:
        read, pair: A place, and its pair a cycle later, unless a run is being given.
        write: A `pair` for a `place`.
        put: The node at which the next words or bytes go.
        get: A run of `count` nodes from `node` on, to be given as words or as bytes.
        busy: High while some of a run is left, or bytes that have come are not yet written.
    """

    read: data.View
    pair: data.View
    write: stream.Interface
    put: stream.Interface
    words_i: stream.Interface
    bytes_i: stream.Interface
    get: stream.Interface
    words_o: stream.Interface
    bytes_o: stream.Interface
    busy: Signal

    def __init__(self, count: int) -> None:
        self.count, words, octets = count, stream.Signature(32), stream.Signature(8)
        write = data.StructLayout({"place": PAIR_PLACE, "pair": PAIR})
        super().__init__(
            {
                "read": In(PAIR_PLACE),
                "pair": Out(PAIR),
                "write": In(stream.Signature(write, always_ready=True)),
                "put": In(stream.Signature(NODE)),
                "words_i": In(words),
                "bytes_i": In(octets),
                "get": In(stream.Signature(data.StructLayout({"node": NODE, "count": NODE}))),
                "words_o": Out(words),
                "bytes_o": Out(octets),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        words = [ram(32, self.count * TURNS // _BANKS) for _ in range(2 * _BANKS)]
        m.submodules += words
        writing = self._take(m, [each.write_port() for each in words])
        reading = self._give(m, [each.read_port() for each in words])
        m.d.comb += self.busy.eq(writing | reading)
        return m

    def _take(self, m: Module, ports: list[Any]) -> Value:
        m.submodules.pack = pack = Pack(8, 4)
        forward(m, self.bytes_i, pack.i)
        m.d.comb += [port.ready.eq(1) for port in (self.put, self.words_i, pack.o)]
        word, coming = Signal(range(8 * len(NODE))), self.words_i.valid | pack.o.valid
        with m.If(self.put.valid):
            m.d.sync += word.eq(8 * self.put.payload)
        with m.Elif(coming):
            m.d.sync += word.eq(word + 1)

        pair = self.write.payload
        incoming = big_endian(Mux(pack.o.valid, pack.o.payload, self.words_i.payload))
        place: Any = Signal(PAIR_PLACE)
        m.d.comb += place.eq(Mux(self.write.valid, pair.place, _place(word)))
        for half in range(2):
            writing = self.write.valid | coming & (word[2] == half)
            value = Mux(self.write.valid, pair.pair[half], incoming)
            for bank, port in enumerate(ports[half::2]):
                m.d.comb += port.en.eq(writing & (_bank(place.as_value()) == bank))
                m.d.comb += [port.addr.eq(_row(place.as_value())), port.data.eq(value)]
        return pack.o.valid

    def _give(self, m: Module, ports: list[Any]) -> Value:
        m.submodules.unpack = unpack = Unpack(8, 4)
        forward(m, unpack.o, self.bytes_o)
        word, left = (Signal(range(8 * len(NODE)), name=name) for name in ("word", "left"))
        running, full, half = Signal(), Signal(), Signal()
        moving = self.words_o.ready | unpack.i.ready | ~full
        m.d.comb += self.get.ready.eq(~running & ~full)
        with m.If(moving):
            m.d.sync += [full.eq(running), half.eq(word[2])]
        with m.If(fires(self.get)):
            run = self.get.payload
            m.d.sync += [word.eq(8 * run.node), left.eq(8 * run.count), running.eq(1)]
        with m.Elif(running & moving):
            m.d.sync += [word.eq(word + 1), left.eq(left - 1), running.eq(left != 1)]

        place: Any = Signal(PAIR_PLACE)
        bank = Signal(range(_BANKS))
        m.d.comb += place.eq(Mux(running, _place(word), self.read))
        with m.If(moving):
            m.d.sync += bank.eq(_bank(place.as_value()))
        for port in ports:
            m.d.comb += [port.en.eq(moving), port.addr.eq(_row(place.as_value()))]
        m.d.comb += self.pair.eq(Cat(port.data for port in ports).word_select(bank, PAIR.size))
        for sink in (self.words_o, unpack.i):
            m.d.comb += [sink.valid.eq(full), sink.payload.eq(big_endian(self.pair[half]))]
        return running | full


def _place(word: Value) -> Value:
    return Cat(~word[:2], word[3:])


def _bank(place: Value) -> Value:
    return place[: exact_log2(_BANKS)]


def _row(place: Value) -> Value:
    return place[exact_log2(_BANKS) :]
