"""Sequential control, written as a structured program.

Each step becomes a flip-flop, and a single token passes from one to the next. It rests for a cycle
between steps, so a step always sees the registers that the one before it has written.
"""

from collections.abc import Generator, Iterable
from contextlib import contextmanager
from enum import Enum
from itertools import count
from typing import Any

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.bits import any_of

Exits = list[Value]
"""The ways out of a `block` or a `loop`, for `leave` to add to."""


def by_stream(
    uses: Iterable[tuple[stream.Interface, Value]],
) -> list[tuple[stream.Interface, Value]]:
    """Each stream once, with the OR of the values that it was paired with."""
    merged: dict[int, tuple[stream.Interface, Value]] = {}
    for port, value in uses:
        _, earlier = merged.get(id(port.valid), (port, Const(0)))
        merged[id(port.valid)] = (port, earlier | value)
    return list(merged.values())


class Program:
    """Adds steps to `m`, in the order of the calls. The first begins at reset.

    Call its methods outside any `m.If`, and `finish` after the last.
    """

    def __init__(self, m: Module) -> None:
        self.m = m
        self._names = (f"step_{k}" for k in count())
        self._payloads: list[tuple[stream.Interface, Value]] = []
        self._token = Signal(init=1, name="step_first")
        m.d.sync += self._token.eq(0)
        self.flip_flops = [self._token]

    def _pass_on(self, *ways: Value) -> None:
        self._token = Signal(name=next(self._names))
        self.m.d.sync += self._token.eq(any_of(ways))
        self.flip_flops.append(self._token)

    @contextmanager
    def step(self) -> Generator[None]:
        """A step of one cycle. The statements inside hold during it."""
        with self.m.If(self._token):
            yield
        self._pass_on(self._token)

    def assign(self, *statements: Any) -> None:  # noqa: ANN401 - Amaranth exports no type for them
        """A step that writes registers."""
        with self.step():
            self.m.d.sync += statements

    def pulse(self, signal: Signal) -> None:
        with self.step():
            self.m.d.comb += signal.eq(1)

    def wait(self, done: Value) -> Signal:
        """A step that lasts until a cycle in which `done` is high. Returns whether it runs."""
        running = Signal(name=next(self._names))
        self.m.d.sync += running.eq(self._token | running & ~done)
        self.flip_flops.append(running)
        self._pass_on(running & done)
        return running

    def send(
        self, port: stream.Interface, payload: Value | int = 0, **fields: Value | int | Enum
    ) -> None:
        """A step that gives `port` one word: `payload`, or else a structure with these `fields`."""
        running = self.wait(port.ready)
        word = Signal.like(port.payload, name=f"{running.name}_word")
        self.m.d.comb += [word[k].eq(value) for k, value in fields.items()] or word.eq(payload)
        self._payloads.append((port, Mux(running, word, 0)))
        with self.m.If(running):
            self.m.d.comb += port.valid.eq(1)

    def receive(self, port: stream.Interface) -> Any:  # noqa: ANN401 - layout fields are untyped
        """A step that takes one word from `port`. Returns the register that keeps it."""
        running = self.wait(port.valid)
        word = Signal.like(port.payload, name=f"{running.name}_word")
        with self.m.If(running):
            self.m.d.comb += port.ready.eq(1)
            with self.m.If(port.valid):
                self.m.d.sync += word.eq(port.payload)
        return word

    @contextmanager
    def when(self, condition: Value) -> Generator[None]:
        """Steps that are skipped unless `condition` holds on arrival."""
        with self.block() as end:
            self.leave(end, when=~condition)
            yield

    @contextmanager
    def block(self) -> Generator[Exits]:
        """Steps that `leave` can cut short."""
        exits: Exits = []
        yield exits
        self._pass_on(self._token, *exits)

    @contextmanager
    def loop(self) -> Generator[Exits]:
        """Steps that repeat until `leave` ends them."""
        exits: Exits = []
        again = Signal(name=next(self._names))
        self._pass_on(self._token, again)
        yield exits
        self.m.d.comb += again.eq(self._token)
        self._pass_on(*exits)

    def leave(self, exits: Exits, *, when: Value) -> Value:
        """Goes on after the `block` or `loop` that gave `exits`. Returns whether it does so now."""
        exits.append(self._token & when)
        self._pass_on(self._token & ~when)
        return exits[-1]

    def finish(self) -> None:
        """Drives the payloads. One step runs at a time, so an OR does the work of a multiplexer."""
        for port, word in by_stream(self._payloads):
            self.m.d.comb += port.payload.eq(word)
