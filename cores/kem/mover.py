"""The one path over which a program moves bytes."""

from collections.abc import Sequence

from amaranth import Cat, Mux, Signal, Value
from amaranth.lib import stream

from litepqc.cores.gf import any_of
from litepqc.cores.kem.program import Program, by_stream
from litepqc.cores.streams import fires, fork

Uses = list[tuple[stream.Interface, Value]]
"""Streams, each with a signal that is high while it is in use."""


class Mover:
    """Adds steps to `program` that copy between byte streams, a byte each cycle.

    They share one counter and one register, which `finish` builds and connects to every stream
    that was named. Nothing else may drive those sinks.
    """

    def __init__(self, program: Program) -> None:
        self.program, self.m = program, program.m
        self._done = Signal(name="move_done")
        self._sources: Uses = []
        self._sinks: Uses = []
        self._counts: list[tuple[Signal, Value | int]] = []

    def copy(
        self, source: stream.Interface, sinks: Sequence[stream.Interface], count: Value | int
    ) -> None:
        """A step that ends when each of `sinks` has taken the next `count` bytes of `source`."""
        running = self.program.wait(self._done)
        self._counts.append((running, count))
        self._sources.append((source, running))
        self._sinks += [(sink, running) for sink in sinks]

    def finish(self) -> None:
        m = self.m
        sources, sinks = self._registered(self._sources), self._registered(self._sinks)
        count = any_of(Mux(running, count, 0) for running, count in self._counts)
        moving, left = Signal(), Signal(len(count))
        byte = stream.Signature(8).create(path=("moved",))
        fork(m, byte, [port for port, _ in sinks], Cat(chosen for _, chosen in sinks))

        m.d.comb += self._done.eq(moving & ~left.any() & ~byte.valid)
        m.d.sync += moving.eq(any_of(running for running, _ in self._counts) & ~self._done)
        with m.If(~moving):
            m.d.sync += left.eq(count)

        next_byte = stream.Signature(8).create(path=("next",))
        m.d.comb += [
            next_byte.valid.eq(any_of(chosen & port.valid for port, chosen in sources)),
            next_byte.payload.eq(any_of(Mux(chosen, port.payload, 0) for port, chosen in sources)),
            next_byte.ready.eq(moving & left.any() & (byte.ready | ~byte.valid)),
        ]
        for port, chosen in sources:
            with m.If(chosen & next_byte.ready):
                m.d.comb += port.ready.eq(1)
        with m.If(byte.ready | ~byte.valid):
            m.d.sync += [byte.valid.eq(fires(next_byte)), byte.payload.eq(next_byte.payload)]
        with m.If(fires(next_byte)):
            m.d.sync += left.eq(left - 1)

    def _registered(self, uses: Uses) -> Uses:
        """Each stream once, with its use a cycle later."""
        merged = by_stream(uses)
        chosen = Signal(len(merged))
        self.m.d.sync += chosen.eq(Cat(running for _, running in merged))
        return [(port, chosen[k]) for k, (port, _) in enumerate(merged)]
