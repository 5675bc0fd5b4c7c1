"""The one path over which a program moves bytes, or words."""

from amaranth import Cat, Mux, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.streams import Buffer, fires, fork
from litepqc.cores.engine.program import Program, by_stream

Uses = list[tuple[stream.Interface, Value]]
"""Streams, each with a signal that is high while it is in use."""


class Mover:
    """Adds steps to `program` that copy between streams of `width` bits, a word each cycle.

    They share one counter and one buffer, which `finish` builds and connects to every stream
    that was named. Nothing else may drive those sinks.
    """

    def __init__(self, program: Program, width: int = 8, name: str = "moved") -> None:
        self.program, self.m, self.width, self.name = program, program.m, width, name
        self._done = Signal(name="move_done")
        self._sources: Uses = []
        self._sinks: Uses = []
        self._counts: list[tuple[Signal, Value | int]] = []

    def copy(self, source: stream.Interface, *sinks: stream.Interface, count: Value | int) -> None:
        """A step that ends when each of `sinks` has taken the next `count` words of `source`."""
        running = self._step()
        self._counts.append((running, count))
        self._sources.append((source, running))
        self._sinks += [(sink, running) for sink in sinks]

    def _step(self) -> Signal:
        """Returns whether it is the one that moves."""
        return self.program.wait(self._done)

    def finish(self) -> None:
        m = self.m
        sources, sinks = self._registered(self._sources), self._registered(self._sinks)
        count = any_of(Mux(running, count, 0) for running, count in self._counts)
        moving, left = Signal(), Signal(len(count))
        word = Buffer(self.width)  # Its sources and sinks lie all over the chip.
        m.submodules[self.name] = word
        fork(m, word.o, [port for port, _ in sinks], Cat(chosen for _, chosen in sinks))

        wanting = Signal()
        m.d.comb += self._done.eq(moving & ~wanting & ~word.o.valid)
        m.d.sync += moving.eq(any_of(running for running, _ in self._counts) & ~self._done)
        with m.If(~moving):
            m.d.sync += [left.eq(count), wanting.eq(count.any())]
        with m.Elif(fires(word.i)):
            m.d.sync += [left.eq(left - 1), wanting.eq(left[1:].any())]

        m.d.comb += [
            word.i.valid.eq(wanting & any_of(chosen & port.valid for port, chosen in sources)),
            word.i.payload.eq(any_of(Mux(chosen, port.payload, 0) for port, chosen in sources)),
        ]
        for port, chosen in sources:
            with m.If(chosen & wanting & word.i.ready):
                m.d.comb += port.ready.eq(1)

    def _registered(self, uses: Uses) -> Uses:
        """Each stream once, with its use a cycle later."""
        merged = by_stream(uses)
        chosen = Signal(len(merged))
        self.m.d.sync += chosen.eq(Cat(running for _, running in merged))
        return [(port, chosen[k]) for k, (port, _) in enumerate(merged)]


class BackgroundMover(Mover):
    """Its `copy` only waits for the one before, and then goes on beside the steps that follow."""

    def __init__(self, program: Program, width: int, name: str) -> None:
        super().__init__(program, width, name)
        self._busy = Signal(name=f"{name}_busy")

    def _step(self) -> Signal:
        m, running = self.m, Signal(name=f"{self.name}_running")
        with m.If(self._done):
            m.d.sync += [running.eq(0), self._busy.eq(0)]
        with m.If(self.program.wait(~self._busy) & ~self._busy):
            m.d.sync += [running.eq(1), self._busy.eq(1)]
        return running
