"""A RAM that turns a list of positions into a bit vector."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.bits import require_power_of_two
from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import fires


class BitRam(wiring.Component):
    """`depth` words of `width` bits, which are set one bit at a time and read or wiped whole.

    Setting a bit takes two cycles: the one in which `mark` is taken, and the next, in which it is
    not ready. `read` and `wipe` must rest in both. Contents are undefined until wiped.

    Ports:
        mark: The `index` of a bit to set. With `enable` low, it takes as long and sets nothing.
        wipe: The address of a word to clear.
        read: The address of a word to read, other than the one being wiped.
        word: That word, from the next cycle until the next `read` or `mark`.
    """

    mark: stream.Interface
    wipe: stream.Interface
    read: stream.Interface
    word: Signal

    def __init__(self, width: int, depth: int) -> None:
        require_power_of_two("the width", width)
        self.width, self.depth = width, depth
        mark = data.StructLayout({"index": range(width * depth), "enable": 1})
        address = stream.Signature(range(depth), always_ready=True)
        super().__init__(
            {
                "mark": In(stream.Signature(mark)),
                "wipe": In(address),
                "read": In(address),
                "word": Out(width),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = words = ram(self.width, self.depth, zero_in_reset=True)
        reader, writer = words.read_port(), words.write_port()
        split = exact_log2(self.width)

        writing, held = Signal(), Signal.like(self.mark.payload)
        m.d.sync += writing.eq(fires(self.mark))
        with m.If(fires(self.mark)):
            m.d.sync += held.eq(self.mark.payload)

        one_hot = Signal(self.width)
        m.d.comb += [
            self.mark.ready.eq(~writing),
            reader.addr.eq(
                Mux(self.read.valid, self.read.payload, self.mark.payload.index[split:])
            ),
            reader.en.eq(self.read.valid | fires(self.mark)),
            self.word.eq(reader.data),
            one_hot.eq(1 << held.index[:split]),
            writer.addr.eq(Mux(writing, held.index[split:], self.wipe.payload)),
            writer.data.eq(Mux(writing, reader.data | one_hot, 0)),
            writer.en.eq(Mux(writing, held.enable, self.wipe.valid)),
        ]
        return m
