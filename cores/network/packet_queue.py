"""A queue whose writer can take a packet back."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import fires
from litepqc.cores.network.frames import WORD

DEPTH = 512
"""One block RAM. It holds a frame, and enough of the next that neither end need wait."""


class PacketQueue(wiring.Component):
    """Gives only the words that have been committed. After `DEPTH` empty cycles it holds zeros.

    Ports:
        commit, discard: Either settles all that `i` has taken. It must take nothing in that cycle.
    """

    i: stream.Interface
    o: stream.Interface
    commit: Signal
    discard: Signal

    def __init__(self) -> None:
        words = stream.Signature(WORD)
        super().__init__({"i": In(words), "o": Out(words), "commit": In(1), "discard": In(1)})
        self.words = ram(WORD.size, DEPTH)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.words = words = self.words
        write, read = words.write_port(), words.read_port()
        front, settled, back = (Signal(exact_log2(DEPTH)) for _ in range(3))
        empty, pushing, fetched = front == back, fires(self.i), Signal()

        m.d.sync += self.i.ready.eq((back - front)[: len(back)] < DEPTH - 2)
        m.d.comb += [
            write.addr.eq(back),
            write.en.eq(pushing | empty),
            write.data.eq(Mux(pushing, Value.cast(self.i.payload), 0)),
            read.addr.eq(front),
            read.en.eq(self.o.ready | ~self.o.valid),
        ]
        with m.If(read.en):
            m.d.sync += [self.o.valid.eq(fetched), self.o.payload.eq(read.data)]
            m.d.sync += [fetched.eq(front != settled), front.eq(front + (front != settled))]
        with m.If(pushing):
            m.d.sync += back.eq(back + 1)
        with m.Elif(empty):  # All three go round together, and zeros are written.
            m.d.sync += [each.eq(back + 1) for each in (front, settled, back)]
        with m.Elif(self.discard):
            m.d.sync += back.eq(settled)
        with m.Elif(self.commit):
            m.d.sync += settled.eq(back)
        return m
