"""Long vectors over GF(2^m), which go through a core one word of `lanes` elements at a time.

Element j of a vector is in lane j mod `lanes` of word j div `lanes`. Words are bit-sliced, as in
`gf`. The last word's lanes past the vector's end are padding, and may hold anything.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2, exact_log2

from litepqc.cores.common.bits import ceil_div, require_power_of_two
from litepqc.cores.mceliece.field.gf import Field, Planes, lane, planes


class Shape:
    """How `length` elements are cut into words. Lanes that no element would use are dropped."""

    def __init__(self, field: Field, length: int, lanes: int) -> None:
        if length < 2:
            raise ValueError(f"a vector needs at least 2 elements, not {length}")
        require_power_of_two("lanes", lanes)
        self.field, self.length = field, length
        self.lanes = min(lanes, 1 << ceil_log2(length))
        self.words = ceil_div(length, self.lanes)
        self.layout = field.vector(self.lanes)

    def word_of(self, index: Value) -> Value:
        return index[exact_log2(self.lanes) :]

    def lane_of(self, index: Value) -> Value:
        return index[: exact_log2(self.lanes)]

    def element(self, word: Planes, index: Value) -> Value:
        """Element `index` of a vector, given the word that holds it."""
        return lane(word, self.lane_of(index))


class VectorRam(wiring.Component):
    """One vector in LUT RAM, which can read, change and write back a word in one cycle.

    Ports:
        address: A word's number.
        old: That word, in the same cycle.
        new, write: What replaces it at the clock edge, and whether it does. If there is a
            `target`, that word is replaced instead.
    """

    address: Signal
    old: data.View
    new: data.View
    write: Signal

    def __init__(self, shape: Shape, target: Value | None = None) -> None:
        self.shape, self._target = shape, target
        super().__init__(
            {
                "address": In(range(shape.words)),
                "old": Out(shape.layout),
                "new": In(shape.layout),
                "write": In(1),
            }
        )

    @property
    def word(self) -> list[Value]:
        """The planes of `old`."""
        return planes(self.old)

    def store(self, m: Module, word: Planes) -> None:
        m.d.comb += [self.new.eq(Cat(word)), self.write.eq(1)]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = ram = memory.Memory(
            shape=self.shape.layout.size, depth=self.shape.words, init=[]
        )
        read, write = ram.read_port(domain="comb"), ram.write_port()
        m.d.comb += [
            read.addr.eq(self.address),
            self.old.eq(read.data),
            write.addr.eq(self.address if self._target is None else self._target),
            write.data.eq(self.new),
            write.en.eq(self.write),
        ]
        return m


def add(a: Planes, b: Planes) -> list[Value]:
    return [x ^ y for x, y in zip(a, b, strict=True)]


def shift_up(m: Module, word: Planes, first: Value, x: Value) -> list[Value]:
    """Moves a vector up one place as its words pass, one each cycle. `x` enters the `first`."""
    carry = Signal(len(word), reset_less=True)
    m.d.sync += carry.eq(Cat(plane[-1] for plane in word))
    entering = Signal(len(word))
    m.d.comb += entering.eq(Mux(first, x, carry))
    return [Cat(entering[k], plane[:-1]) for k, plane in enumerate(word)]
