"""The stages of a merge sort, which turn sorted runs into longer ones at a word a cycle.

Runs go alternately into two queues, and a comparator takes the lesser head. Which queue empties
first is a secret, so flow control never looks at the queues. It counts words, and assumes the
worst.
"""

from amaranth import Cat, Const, Elaboratable, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.scratch import Ram
from litepqc.cores.common.streams import fires


class _Queue(Elaboratable):
    """A word given to `push` can be the `head` three cycles later. Nothing checks the level.

    It holds two words more than `ram`: the one last read, and `head`.
    """

    def __init__(self, ram: Ram) -> None:
        self.ram = ram
        self.push, self.pop = Signal(), Signal()
        self.word = Signal(ram.width)
        self.head = Signal(ram.width, reset_less=True)

    def _pointer(self, m: Module, step: Value) -> Signal:
        """An address, below a bit that changes with each lap."""
        depth = self.ram.depth
        pointer = Signal(len(self.ram.read_address) + 1)
        with m.If(step):
            m.d.sync += pointer.eq(pointer + 1)
            if depth & depth - 1:
                with m.If(pointer[:-1] == depth - 1):
                    m.d.sync += [pointer[:-1].eq(0), pointer[-1].eq(~pointer[-1])]
        return pointer

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = ram = self.ram
        back, front = self._pointer(m, self.push), self._pointer(m, ram.reading)
        has_head, has_next = Signal(), Signal()
        shift = self.pop | ~has_head
        fetch = shift | ~has_next

        ram.write(m, back[:-1], self.word, self.push)
        ram.read(m, front[:-1], fetch & (front != back))
        with m.If(fetch):
            m.d.sync += has_next.eq(front != back)
        with m.If(shift):
            m.d.sync += [has_head.eq(has_next), self.head.eq(ram.data)]
        return m


class _Progress:
    """Counts passes of 2 × `longest` words, in which runs double from `shortest` to `longest`."""

    def __init__(self, shortest: int, longest: int) -> None:
        self.position = Signal(range(2 * longest))
        self._doublings = Signal((longest // shortest).bit_length() - 1)
        self.mask = Cat(Const(shortest - 1, range(shortest)), self._doublings)
        """The length of a run, less one."""
        self.in_odd_run = (self.position & Cat(1, self.mask) & ~Cat(self.mask, 0)).any()
        self.ends_pass = self.position.all()
        self.ends_last_pass = self.ends_pass & self._doublings.all()

    def step(self, m: Module) -> None:
        m.d.sync += self.position.eq(self.position + 1)
        with m.If(self.ends_pass):
            m.d.sync += self._doublings.eq(Mux(self._doublings.all(), 0, Cat(1, self._doublings)))


class Merger(wiring.Component):
    """Two queues and a comparator. Subclasses decide when words go in and come out.

    Ports:
        i: Sorted runs of `shortest` words, each with a `key`.
        o: Sorted runs of 2 × `longest` words.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(
        self, layout: data.StructLayout, shortest: int, longest: int, depths: tuple[int, int]
    ) -> None:
        self.layout, self.longest = layout, longest
        chained = 1 < shortest == longest  # Its words come straight from an earlier `result`.
        self.rams = [Ram(layout.size, depth, zero_in_reset=chained) for depth in depths]
        self._stored = _Progress(shortest, longest)
        self._merged = _Progress(shortest, longest)
        super().__init__({"i": In(stream.Signature(layout)), "o": Out(stream.Signature(layout))})

    def _merge(
        self, m: Module, word: Value, push: Value, enable: Value, o: stream.Interface
    ) -> Value:
        """Queues `word` on `push`, and merges into `o` while `enable`. Returns when it does so."""
        m.submodules.even, m.submodules.odd = queues = [_Queue(ram) for ram in self.rams]
        with m.If(push):
            self._stored.step(m)

        # A queue whose run is spent compares as infinity until the other's is spent too.
        spent = Signal(2)
        even, odd = (Cat(self.layout(q.head).key, spent[k]) for k, q in enumerate(queues))
        lesser, step = Signal(), Signal()
        m.d.comb += [lesser.eq(odd < even), step.eq(enable & (o.ready | ~o.valid))]

        for k, queue in enumerate(queues):
            m.d.comb += [
                queue.word.eq(word),
                queue.push.eq(push & (self._stored.in_odd_run == k)),
                queue.pop.eq(step & (lesser == k)),
            ]
            taken = Signal(range(self.longest), name=f"taken_{k}")
            with m.If(queue.pop):
                m.d.sync += taken.eq(taken + 1)
                with m.If((taken | ~self._merged.mask).all()):
                    m.d.sync += spent.eq(Mux(spent.any(), 0, 1 << k))

        result = Signal(self.layout.size)
        m.d.comb += o.payload.eq(result)
        with m.If(o.ready):
            m.d.sync += o.valid.eq(0)
        with m.If(step):
            m.d.sync += [o.valid.eq(1), result.eq(Mux(lesser, queues[1].head, queues[0].head))]
            self._merged.step(m)
        return step


class MergeStage(Merger):
    """Merges each two runs of `length` words into one, while the second is still arriving.

    The latency is `length` + 4 cycles. From a length of 16 up, the queues have no room to spare,
    and `i` pauses for a few cycles after every second run.
    """

    def __init__(self, layout: data.StructLayout, length: int) -> None:
        self.depth = max(length, 16)  # No RAM is smaller.
        super().__init__(layout, length, length, (self.depth, self.depth))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # `held` counts a word once it can be a head. The two that it may thus be behind have room
        # in a queue's registers.
        held = Signal(range(self.depth + self.longest + 3))
        arriving = Signal(2)
        step, crowded, ample = Signal(), Signal(), Signal()

        # The odd run always fits if the even one did. Every word in the first half of a merge
        # may come from the odd run, so each must wait for one more of its words.
        m.d.comb += self.i.ready.eq(self._stored.in_odd_run | ~crowded)
        enable = self._merged.in_odd_run | ample

        word = Value.cast(self.i.payload)
        m.d.comb += step.eq(self._merge(m, word, fires(self.i), enable, self.o))
        m.d.sync += arriving.eq(Cat(fires(self.i), arriving))
        with m.If(arriving[-1] != step):
            m.d.sync += held.eq(held + Mux(step, -1, 1))
            for flag, least in (crowded, self.depth), (ample, self.longest + 1):
                m.d.sync += flag.eq(Mux(step, held > least, held >= least - 1))
        return m


class MergeLoop(Merger):
    """Merges `total` words, in runs of `length`, into one run by feeding its own queues.

    Taking the words in is one pass of `total` cycles, and each doubling is another. The last of
    them goes to `o`.

    A merge into the even queue may take the whole odd run first, so that queue needs room for a
    run beyond its half of the words. The next merge gives the room back. The longest runs that
    are merged into a queue are a quarter of `total`, which makes 1.25 × `total` rows in all.
    """

    def __init__(self, layout: data.StructLayout, length: int, total: int) -> None:
        if total < max(8, 4 * length):
            raise ValueError(f"a loop needs 8 words and 4 runs, not {total} in runs of {length}")
        super().__init__(layout, length, total // 2, (3 * total // 4, total // 2))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        merged = stream.Signature(self.layout).create()
        push, merging = Signal(), Signal()
        word = Mux(self.i.ready, self.i.payload, merged.payload)
        step = self._merge(m, word, push, merging, merged)
        with m.If(step & self._merged.ends_last_pass):
            m.d.sync += merging.eq(0)

        m.d.comb += self.o.payload.eq(merged.payload)
        with m.FSM():
            with m.State("load"):
                m.d.comb += [self.i.ready.eq(1), push.eq(self.i.valid)]
                with m.If(push & self._stored.ends_pass):
                    m.d.sync += merging.eq(1)
                    m.next = "loop"
            with m.State("loop"):
                m.d.comb += [merged.ready.eq(1), push.eq(merged.valid)]
                with m.If(push & self._stored.ends_last_pass):
                    m.next = "drain"
            with m.State("drain"):
                m.d.comb += [merged.ready.eq(self.o.ready), self.o.valid.eq(merged.valid)]
                with m.If(self.o.ready & ~merging):
                    m.next = "load"
        return m
