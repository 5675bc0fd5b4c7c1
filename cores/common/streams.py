"""Plumbing for streams."""

from collections.abc import Mapping, Sequence
from math import gcd
from typing import Any

from amaranth import Cat, Const, EnableInserter, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litepqc.cores.common.ram import ram

PICKING = 2


def fires(port: stream.Interface) -> Value:
    """High in a cycle in which `port` transfers its payload."""
    return port.valid & port.ready


def forward(m: Module, source: stream.Interface, sink: stream.Interface) -> None:
    """Joins two streams, for as long as the enclosing `If` or `State` holds.

    The payload is joined under the same condition, so several sources may share one sink.
    """
    m.d.comb += [
        sink.valid.eq(source.valid),
        sink.payload.eq(source.payload),
        source.ready.eq(sink.ready),
    ]


def gate(m: Module, source: stream.Interface, sink: stream.Interface, is_open: Value) -> None:
    """Joins two streams while `is_open`. The payload always passes, which saves the gates."""
    m.d.comb += [sink.valid.eq(source.valid & is_open), sink.payload.eq(source.payload)]
    with m.If(is_open):
        m.d.comb += source.ready.eq(sink.ready)


def fork(
    m: Module,
    source: stream.Interface,
    sinks: Sequence[stream.Interface],
    chosen: Value | None = None,
) -> None:
    """Gives each word of `source` to all `sinks`, or to those whose bit is set in `chosen`."""
    served = Signal(len(sinks))
    waiting = ~served & (Const(-1, len(sinks)) if chosen is None else chosen)
    for k, sink in enumerate(sinks):
        m.d.comb += [sink.valid.eq(source.valid & waiting[k]), sink.payload.eq(source.payload)]
    m.d.comb += source.ready.eq((waiting & ~Cat(sink.ready for sink in sinks)) == 0)
    m.d.sync += served.eq(served | Cat(fires(sink) for sink in sinks))
    with m.If(source.ready):
        m.d.sync += served.eq(0)


def join(m: Module, sources: Sequence[stream.Interface], payload: Value) -> stream.Interface:
    """A stream of `payload`, each word of which uses up one word of every source."""
    joined = stream.Signature(len(payload)).create()
    m.d.comb += [joined.valid.eq(Cat(s.valid for s in sources).all()), joined.payload.eq(payload)]
    with m.If(fires(joined)):
        m.d.comb += [source.ready.eq(1) for source in sources]
    return joined


def merge(m: Module, sources: Sequence[stream.Interface], sink: stream.Interface) -> None:
    """Gives `sink` the words of `sources`. The first that is valid goes first."""
    for k, source in reversed([*enumerate(sources)]):
        m.d.comb += source.ready.eq(sink.ready & ~Cat(each.valid for each in sources[:k]).any())
        with m.If(source.valid | (source is sources[-1])):
            m.d.comb += [sink.valid.eq(source.valid), sink.payload.eq(source.payload)]


def tagged(m: Module, source: stream.Interface, tag: int) -> stream.Interface:
    """`source`, with one more bit above each word."""
    return join(m, [source], Cat(source.payload, Const(tag, 1)))


def pipeline(m: Module, sink: stream.Interface) -> tuple[Module, stream.Interface]:
    """A module for the stages before `sink`, and the stream that they end in.

    The stages' registers move only while that stream is ready, which a `Buffer` makes a register.
    """
    stages, buffer = Module(), Buffer(sink.payload.shape())
    m.submodules.stages, m.submodules.behind = EnableInserter(buffer.i.ready)(stages), buffer
    forward(m, buffer.o, sink)
    return stages, buffer.i


def increment(m: Module, counter: Signal, stop: int) -> Value:
    """Adds one to `counter`, or takes it back to 0 at `stop`. Returns whether it wraps so now."""
    last = counter == stop - 1
    m.d.sync += counter.eq(counter + 1)
    with m.If(last):
        m.d.sync += counter.eq(0)
    return last


def every(m: Module, port: stream.Interface, period: int) -> Value:
    """High in a cycle in which `port` transfers the last of each `period` words."""
    transferred = Signal(range(period))
    with m.If(fires(port)):
        last = increment(m, transferred, period)
    return fires(port) & last


def delayed(m: Module, value: Any, cycles: int = 1, *, reset: bool = False) -> Any:  # noqa: ANN401 - a view stays one
    """`value`, so many `cycles` later. The registers have a `reset` only if asked."""
    for _ in range(cycles):
        earlier, value = value, Signal.like(value, name="delayed", reset_less=not reset)
        m.d.sync += value.eq(earlier)
    return value


def picked(m: Module, row: Value, index: Value, width: int) -> Value:
    """Word `index` of `row`, `PICKING` cycles later, for words that may lie far apart.

    The first cycle chooses among a few neighbours, and the second brings one choice home.
    """
    words = len(row) // width
    low = min(ceil_log2(words), 2 if words <= 32 else 3)
    groups = (row[k : k + (width << low)] for k in range(0, len(row), width << low))
    near = delayed(m, Cat(group.word_select(index[:low], width) for group in groups))
    return delayed(m, near.word_select(delayed(m, index[low:]), width), reset=True)


def share(m: Module, server: Any, clients: Mapping[Any, Any], select: Any) -> None:  # noqa: ANN401
    """Lends the interface `server` to `clients[select]`, from two cycles after `select` changes.

    `server` is a port of a submodule, and so is each client, with the flipped signature. The other
    clients see no `valid` and no `ready`; payloads reach them all, which saves the gates.
    """
    chosen = delayed(m, Cat(select == key for key in clients), 2, reset=True)
    for path, member, value in server.signature.flatten(server):
        for index, client in enumerate(clients.values()):
            other = client
            for name in path:
                other = getattr(other, name)
            target, source = (value, other) if member.flow == In else (other, value)
            is_default = member.flow == Out or index == 0
            with m.If(chosen[index] if path[-1] in ("valid", "ready") or not is_default else 1):
                m.d.comb += target.eq(source)


class Buffer(wiring.Component):
    """Passes a word each cycle, a cycle late. No path crosses it, in either direction."""

    i: stream.Interface
    o: stream.Interface

    def __init__(self, shape: Any) -> None:  # noqa: ANN401 - any shape-like
        super().__init__({"i": In(stream.Signature(shape)), "o": Out(stream.Signature(shape))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        spare, stalled = Signal.like(self.i.payload), Signal()
        m.d.comb += self.i.ready.eq(~stalled)
        with m.If(~stalled):
            m.d.sync += [spare.eq(self.i.payload), stalled.eq(self.i.valid)]
        with m.If(self.o.ready | ~self.o.valid):
            m.d.sync += [
                self.o.valid.eq(stalled | self.i.valid),
                self.o.payload.eq(Mux(stalled, spare, self.i.payload)),
                stalled.eq(0),
            ]
        return m


class Queue(wiring.Component):
    """Up to `depth` words in a `ram`, with nothing around it that is as wide as they are."""

    i: stream.Interface
    o: stream.Interface

    def __init__(self, shape: Any, depth: int) -> None:  # noqa: ANN401 - any shape-like
        self.depth = depth
        super().__init__({"i": In(stream.Signature(shape)), "o": Out(stream.Signature(shape))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = words = ram(len(Value.cast(self.i.payload)), self.depth)
        read, write = words.read_port(), words.write_port()
        level = Signal(range(self.depth + 1))
        m.d.comb += [
            self.i.ready.eq(level != self.depth),
            write.en.eq(fires(self.i)),
            write.data.eq(self.i.payload),
            read.en.eq(level.any() & (self.o.ready | ~self.o.valid)),
            self.o.payload.eq(read.data),
        ]
        m.d.sync += self.o.valid.eq(read.en | self.o.valid & ~self.o.ready)
        with m.If(read.en != write.en):
            m.d.sync += level.eq(level + Mux(write.en, 1, -1))
        for port in (read, write):
            with m.If(port.en):
                increment(m, port.addr, self.depth)
        return m


class Pack(wiring.Component):
    """Joins `ratio` words of `width` bits into one, the first word lowest, without a bubble."""

    i: stream.Interface
    o: stream.Interface

    def __init__(self, width: int, ratio: int) -> None:
        self.width, self.ratio = width, ratio
        super().__init__(
            {"i": In(stream.Signature(width)), "o": Out(stream.Signature(width * ratio))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        filled = Signal(range(self.ratio))
        m.d.comb += self.i.ready.eq(self.o.ready | ~self.o.valid)
        with m.If(self.o.ready):
            m.d.sync += self.o.valid.eq(0)
        with m.If(fires(self.i)):
            m.d.sync += self.o.payload.eq(Cat(self.o.payload[self.width :], self.i.payload))
            m.d.sync += self.o.valid.eq(increment(m, filled, self.ratio))
        return m


class Unpack(wiring.Component):
    """Cuts each word into `ratio` words of `width` bits, lowest first. It stores nothing."""

    i: stream.Interface
    o: stream.Interface

    def __init__(self, width: int, ratio: int) -> None:
        self.width, self.ratio = width, ratio
        super().__init__(
            {"i": In(stream.Signature(width * ratio)), "o": Out(stream.Signature(width))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        part = Signal(range(self.ratio))
        m.d.comb += [
            self.o.valid.eq(self.i.valid),
            self.o.payload.eq(self.i.payload.word_select(part, self.width)),
        ]
        with m.If(fires(self.o)):
            m.d.comb += self.i.ready.eq(increment(m, part, self.ratio))
        return m


class Gearbox(wiring.Component):
    """Cuts a string of bits, lowest first, into words of another width.

    The side with the narrower words moves one in each cycle.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, i_width: int, o_width: int) -> None:
        self.i_width, self.o_width = i_width, o_width
        super().__init__({"i": In(stream.Signature(i_width)), "o": Out(stream.Signature(o_width))})

    def elaborate(self, platform: object) -> Module:
        m, unit = Module(), gcd(self.i_width, self.o_width)
        taken, given = self.i_width // unit, self.o_width // unit
        bits = Signal(self.i_width + self.o_width - unit)
        left = Signal(range(max(taken, given)))  # The units that there are, but for those on `o`.
        rest = Mux(self.o.valid, bits >> self.o_width, bits)
        m.d.comb += self.o.payload.eq(bits)
        with m.If(self.o.ready | ~self.o.valid):
            m.d.sync += bits.eq(rest | Mux(fires(self.i), self.i.payload << left * unit, 0))
            with m.Switch(left):  # A table is quicker than sums.
                for before in range(max(taken, given)):
                    with m.Case(before):
                        m.d.comb += self.i.ready.eq(before < given)
                        self._hold(m, left, before, given)
                        with m.If(self.i.valid & (before < given)):
                            self._hold(m, left, before + taken, given)
        return m

    def _hold(self, m: Module, left: Signal, units: int, given: int) -> None:
        whole = units >= given
        m.d.sync += [self.o.valid.eq(whole), left.eq(units - given if whole else units)]
