"""One piece of work for a core that has only streams, and what comes of running it."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, TypeVar

from amaranth.lib import data, stream

from litepqc.cores.sim.bench import Payload, SimulationError
from litepqc.cores.sim.driver import Driver, Run, Watcher
from litepqc.cores.sim.harness import Harness, Job, Words

_Value = TypeVar("_Value", covariant=True)


def pack(port: stream.Interface, **fields: int) -> int:
    """The word of a structure with these `fields`, and zeros in its others."""
    layout = data.Layout.cast(port.payload.shape())
    return sum(value << layout[name].offset for name, value in fields.items())


def unpack(port: stream.Interface, word: int) -> Payload:
    """The fields of a structure's `word`, as attributes."""
    layout: Any = port.payload.shape()
    return layout.from_bits(word)


@dataclass(frozen=True)
class Result(Generic[_Value]):
    """The `value` that the `words` stand for, which is None if the core says that there is none.

    `cycles` run from the offer of the first word to the taking of the last.
    """

    value: _Value | None
    cycles: int
    words: Words


@dataclass(frozen=True)
class Feed(Generic[_Value]):
    """The `inputs` for `core`, the `counts` of words that it will give, and how to `decode` them.

    Attributes:
        verdict: An output on which the core accepts or refuses its work. The other outputs then
            have their counts once for each acceptance.
        failure: A signal that is high at the end if the outputs mean nothing.
        alarm: A signal that may rise at any time, after which no more words come.
    """

    core: Any
    inputs: Words
    counts: Mapping[str, int]
    decode: Callable[[Words], _Value]
    verdict: str | None = None
    failure: str | None = None
    alarm: str | None = None

    def run(
        self,
        *,
        vcd: str | os.PathLike[str] | None = None,
        stall: float = 0,
        watcher: Watcher | None = None,
    ) -> Result[_Value]:
        """Simulates it. `vcd` and `stall` are as for `Bench`.

        A core that stops, or breaks a stream's rules, raises a `SimulationError`.
        """
        harness = Harness(self.core)
        rests = harness.rests(dict.fromkeys(harness.ports, stall), Random(0))
        driver, run = Driver(harness), Run(harness, rests, 0)
        driver.vcd, driver.watcher = vcd, watcher

        def is_high(signal: str | None) -> bool:
            return bool(signal and harness.payload(run.seen, signal))

        def accepted() -> int:
            return sum(run.lanes[self.verdict].words) if self.verdict else 1

        def script(_: Run) -> Iterator[None]:
            run.begin(Job(self.inputs))
            while not (run.fault or is_high(self.alarm)):
                is_complete = True
                for name, count in self.counts.items():
                    lane, times = run.lanes[name], 1 if name == self.verdict else accepted()
                    lane.due = count * max(1, times) - len(lane.words)  # A verdict may come last.
                    is_complete &= len(lane.words) >= count * times
                if is_complete:
                    return
                yield

        driver.play(script, run, sum(map(len, self.inputs.values())) + sum(self.counts.values()))
        if run.fault:
            raise SimulationError(run.fault)
        has_value = accepted() and not is_high(self.failure or self.alarm)
        words = {name: list(run.lanes[name].words) for name in self.counts}
        return Result(self.decode(words) if has_value else None, run.cycles, words)
