"""Plumbing for streams."""

from collections.abc import Mapping
from typing import Any

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out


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


def count(m: Module, counter: Signal, stop: int) -> Value:
    """Steps `counter` through `range(stop)` and round again. Returns whether it is at the end."""
    last = counter == stop - 1
    m.d.sync += counter.eq(counter + 1)
    with m.If(last):
        m.d.sync += counter.eq(0)
    return last


def share(m: Module, server: Any, clients: Mapping[Any, Any], select: Any) -> None:  # noqa: ANN401
    """Lends the interface `server` to `clients[select]`.

    `server` is a port of a submodule, and so is each client, with the flipped signature. The other
    clients see no `valid` and no `ready`; payloads reach them all, which saves the gates.
    """
    for path, member, value in server.signature.flatten(server):
        for index, (key, client) in enumerate(clients.items()):
            other = client
            for name in path:
                other = getattr(other, name)
            target, source = (value, other) if member.flow == In else (other, value)
            is_default = member.flow == Out or index == 0
            with m.If(select == key if path[-1] in ("valid", "ready") or not is_default else 1):
                m.d.comb += target.eq(source)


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
            m.d.sync += self.o.valid.eq(count(m, filled, self.ratio))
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
            m.d.comb += self.i.ready.eq(count(m, part, self.ratio))
        return m
