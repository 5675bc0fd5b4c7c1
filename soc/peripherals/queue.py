"""A FIFO for secrets."""

from typing import Any

from litex.gen import LiteXModule
from migen import If, Memory, Mux, Signal
from migen.fhdl.bitcontainer import log2_int
from migen.fhdl.specials import READ_FIRST


class WipingQueue(LiteXModule):
    """A FIFO with the ports of Migen's. After `depth` cycles of being empty, it holds only zeros.

    If `buffered`, it can be a block RAM, and a word takes a cycle longer to come out.
    """

    def __init__(self, width: int, depth: int, *, buffered: bool = False) -> None:
        self.din, self.we, self.writable = Signal(width), Signal(), Signal()
        self.dout, self.re, self.readable = Signal(width), Signal(), Signal()
        self.words = Memory(width, depth, name="queue")
        self.autocsr_exclude = {"words"}
        write: Any = self.words.get_port(write_capable=True, mode=READ_FIRST)
        read: Any = self.words.get_port(async_read=not buffered, has_re=buffered, mode=READ_FIRST)
        self.specials += write, read

        # While it is empty, both ends go round together, and zeros are written.
        front, back = Signal(log2_int(depth) + 1), Signal(log2_int(depth) + 1)
        empty, push, pop = front == back, self.we & self.writable, Signal()
        self.comb += [
            self.writable.eq(front ^ back != depth),
            write.adr.eq(back),
            write.we.eq(push | empty),
            write.dat_w.eq(Mux(push, self.din, 0)),
            read.adr.eq(front),
            self.dout.eq(read.dat_r),
        ]
        self.sync += [
            If(write.we, back.eq(back + 1)),
            If(Mux(empty, ~push, pop), front.eq(front + 1)),
        ]
        if buffered:
            self.comb += [pop.eq(self.re | ~self.readable), read.re.eq(pop)]
            self.sync += If(pop, self.readable.eq(~empty))
        else:
            self.comb += [pop.eq(self.re), self.readable.eq(~empty)]
