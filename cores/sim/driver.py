"""Does jobs with a core in Amaranth's simulator. `soc/sim/jobs.h` keeps the same rules."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import cycle
from random import Random
from typing import Any

from amaranth.sim import Simulator

from litepqc.cores.sim.bench import PERIOD, Context
from litepqc.cores.sim.harness import (
    WARY,
    WORD_BITS,
    Harness,
    Job,
    Outcome,
    payload_words,
    withdrawn,
)
from litepqc.cores.sim.waveform import recording

Watcher = Callable[[int, int], None]
"""Told now and then how many words have moved, and how many will."""

_WATCH_CYCLES = 64
_MOST_STEPS = 10_000
"""In which signals change within one cycle."""


class Lane:
    """One port's side of a run. `due` counts the words that are yet to move on it."""

    def __init__(self, harness: Harness, name: str) -> None:
        port = harness.ports[name]
        self.name, self.place, self.ones = name, harness.places[name], (1 << port.width) - 1
        self.bit = 1 << list(harness.ports).index(name) & ~WARY
        self.is_steady = (port.valid if port.is_input else port.ready) is None
        self.words, self.due, self.last = deque[int](), 0, 0
        self.waiting: int | None = None


class Run:
    """The state of a simulation outside the core."""

    def __init__(self, harness: Harness, rests: Sequence[int], seed: int) -> None:
        self._harness, self._rests, self._random = harness, cycle(rests), Random(seed)
        ports = harness.ports
        self.lanes = {name: Lane(harness, name) for name in ports}
        self._masks = [lane for lane in self.lanes.values() if lane.name in harness.masks]
        own = [lane for lane in self.lanes.values() if lane not in self._masks]
        self._inputs = [lane for lane in own if ports[lane.name].is_input]
        self._outputs = [x for x in own if ports[x.name].is_stream and x not in self._inputs]
        self.cycles = self.moved = self.seen = self._idle = self._driven = 0
        self.fault: str | None = None
        for lane in self._masks:
            self._refresh(lane)

    def _refresh(self, mask: Lane) -> None:
        words = payload_words(self._harness.ports[mask.name])
        mask.last = self._random.getrandbits(WORD_BITS * words) & mask.ones

    def begin(self, job: Job) -> None:
        for name, words in job.inputs.items():
            self.lanes[name].words += words
            self.lanes[name].due += len(words)
        for name, count in job.counts.items():
            self.lanes[name].due += count

    def take(self) -> dict[str, list[int]]:
        """What each output has given since the last call."""
        given = {lane.name: list(lane.words) for lane in self._outputs}
        for lane in self._outputs:
            lane.words.clear()
        return given

    def drive(self) -> int:
        """The vector `i` for this cycle. An input that stalls shows the wrong payload."""
        driven, resting = 0, next(self._rests)
        for lane in self._inputs:
            if lane.due and (lane.waiting is not None or not resting & lane.bit):
                lane.waiting = lane.words[0]
                driven |= (lane.waiting << WORD_BITS | 1) << lane.place
            else:
                shown = lane.words[0] ^ lane.ones if lane.due else lane.last
                driven |= shown << WORD_BITS + lane.place
        for lane in self._outputs:
            is_wary = resting & WARY and not self.seen >> lane.place & 1
            is_willing = lane.due > 0 and not (resting & lane.bit or is_wary)
            driven |= (lane.is_steady or is_willing) << lane.place
        for lane in self._masks:
            driven |= (lane.last << WORD_BITS | 1) << lane.place
        self._driven = driven
        return driven

    def transfer(self, seen: int) -> None:
        """Notes what the coming edge moves. Cycles that our own stalls waste are not idle ones."""
        both, moved, held = seen & self._driven, self.moved, False
        for lane in self._inputs:
            if both >> lane.place & 1:
                lane.last, lane.waiting = lane.words.popleft(), None
                lane.due, self.moved = lane.due - 1, self.moved + 1
            held |= lane.due > 0 and lane.waiting is None
        for lane in self._outputs:
            word = seen >> lane.place + WORD_BITS & lane.ones if seen >> lane.place & 1 else None
            if lane.waiting not in (None, word):
                self.fault = withdrawn(lane.name)
            elif word is not None and both >> lane.place & 1:
                lane.words.append(word)
                lane.waiting, lane.due, self.moved = None, lane.due - 1, self.moved + (lane.due > 0)
            elif word is not None and lane.due > 0:
                lane.waiting, held = word, True
        for lane in self._masks:
            if both >> lane.place & 1:
                self._refresh(lane)
        self.cycles += 1
        self._idle = 0 if self.moved > moved else self._idle + (not held)
        if self._idle >= self._harness.patience:
            self.fault = self._harness.stopped(seen, {k: x.due for k, x in self.lanes.items()})


Script = Callable[[Run], Iterator[object]]
"""A generator that lets one cycle pass each time that it yields. A fault ends it."""


class Driver:
    """Amaranth's simulator of a `harness`, which is compiled once for any number of runs.

    Attributes:
        vcd: Where the next runs write their waveform.
        watcher: Told of their progress.
    """

    def __init__(self, harness: Harness) -> None:
        self.harness = harness
        self.vcd: str | os.PathLike[str] | None = None
        self.watcher: Watcher | None = None
        self._simulator: Any = Simulator(harness)
        self._simulator.add_clock(PERIOD)
        self._has_run, self._steps = False, 0
        state = self._simulator._engine.state
        state.commit = partial(self._commit, state.commit)

    def _commit(self, commit: Callable[..., bool], changed: object) -> bool:
        """Amaranth's simulator would otherwise stay for ever in a loop that oscillates."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise ValueError("the core's signals never settle, so it has a combinational loop")
        return commit(changed)

    def run(self, jobs: Sequence[Job], rests: Sequence[int] = (0,), seed: int = 0) -> list[Outcome]:
        outcomes: list[Outcome] = []

        def script(run: Run) -> Iterator[None]:
            for job in jobs:
                run.begin(job)
                start, ends = run.cycles, [(x, job.left.get(x.name, 0)) for x in run.lanes.values()]
                while not run.fault and any(lane.due > left for lane, left in ends):
                    yield
                outcomes.append(Outcome(run.take(), run.cycles - start, run.seen, run.fault))
                if run.fault:
                    return

        total = sum(sum(job.counts.values()) + sum(map(len, job.inputs.values())) for job in jobs)
        self.play(script, Run(self.harness, rests, seed), total)
        return outcomes

    def play(self, script: Script, run: Run, total: int) -> None:
        """Simulates from power-up until `script` ends. About `total` words will move."""
        self._script, self._run, self._total = script, run, total
        if self._has_run:
            self._simulator.reset()
        else:
            self._simulator.add_testbench(self._testbench)
        self._has_run = True
        with nullcontext() if self.vcd is None else recording(self._simulator, self.vcd):
            self._simulator.run()

    async def _testbench(self, ctx: Context) -> None:
        harness, run, driven = self.harness, self._run, 0
        clock: Any = ctx.tick()
        ticks = aiter(clock)
        run.seen = ctx.get(harness.o)
        for _ in self._script(run):
            if driven != (driven := run.drive()):
                ctx.set(harness.i, driven)
                run.seen = ctx.get(harness.o)
            run.transfer(run.seen)
            self._steps = 0
            await anext(ticks)
            run.seen = ctx.get(harness.o)
            if self.watcher and run.cycles % _WATCH_CYCLES == 1:
                self.watcher(min(run.moved, self._total), self._total)
        await ticks.aclose()
