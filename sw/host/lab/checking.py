"""Checks a block against its model, in seeded trials.

The first trial has a usual input, the next ones have each rare case in turn, and the rest have
either. After the first they go in pairs. Each pair begins at power-up, and its second trial follows
without a reset.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from random import Random
from typing import Literal, NamedTuple

from litepqc.cores.sim.block import USUAL, Answers, Block, Inputs, Trial, pulse
from litepqc.cores.sim.driver import Driver
from litepqc.cores.sim.harness import RESET, Harness, Job, Outcome, Runner, Words
from litepqc.soc.sim import verilator
from litepqc.soc.sim.switching import Recorder
from litepqc.sw.host.lab.parallel import in_parallel

Simulator = Literal["amaranth", "verilator"]
Report = Callable[..., None]
"""Told the name of each step, and for a long one also how much of it is done, and its total."""

MOST_TRIALS = 10**6

_USUAL_TRIALS = 101
_BUDGET = 5_000_000
"""Cycles times signals that the usual trials take: a few seconds of Amaranth's simulator."""
_OVERHEAD = 200  # A cycle of the simulator itself costs as much as so many signals.
_RARE_BUDGET = 4  # Times as much may be spent on reaching every rare case.
_VERILATOR_GAIN = 40
_IDLE_CYCLES = 64


class _Style(NamedTuple):
    """How a group of trials is driven.

    Each of the `inputs` and `outputs` stalls in one of these shares of the cycles. A `wary` output
    is not ready until it is valid. With `overlap`, the second trial's words are offered early.
    """

    inputs: Sequence[float] = (0,)
    outputs: Sequence[float] = (0,)
    wary: bool = False
    overlap: bool = True


_STYLES = (
    _Style(overlap=False),
    _Style([0.3], [0.3], wary=True),
    _Style(outputs=[0.8]),
    _Style(),
    _Style(inputs=[0.7]),
    _Style([0, 0.3, 0.8], [0, 0.5, 0.9]),
    _Style([0.5], [0.5], overlap=False),
)


def quiet(*_: object) -> None:
    """The `Report` that shows nothing."""


@dataclass(frozen=True)
class Failure:
    """The first `trial` that failed, counted from 1, with the name of its `case`.

    Attributes:
        fault: Its first wrong word, or where the core has stopped.
        stalled: Whether its streams stalled.
        start: The cycle of the waveform in which it begins. If that is not 0, it followed another.
        trials: How many it takes to repeat it, with the same seed.
    """

    trial: int
    case: str
    fault: str
    inputs: Inputs
    stalled: bool
    start: int
    trials: int


@dataclass(frozen=True)
class Check:
    """The `cycles` are those of the first trial. `trials` counts up to any `failure`.

    Attributes:
        rare_cases: How many of the block's were among them.
        stalled: How many of them had stalls.
        words: How many they compared.
        figures: Any that the block makes of the first trial's words.
    """

    cycles: int
    trials: int
    rare_cases: int
    stalled: int
    words: int
    simulator: Simulator
    failure: Failure | None = None
    figures: dict[str, int] = field(default_factory=dict[str, int])

    @property
    def passed(self) -> bool:
        return self.failure is None


def check(
    block: Block,
    *,
    trials: int | None = None,
    seed: int = 0,
    simulator: Simulator | None = None,
    vcd: str | os.PathLike[str] | None = None,
    progress: Report = quiet,
) -> Check:
    """Raises a `ValueError` if the block does not suit its core's ports.

    Args:
        trials: By default, as many as a few seconds allow. That depends on the core alone.
        simulator: By default Amaranth's, unless the core is slow there and Verilator is installed.
        vcd: Gets the waveform of the trial that failed, or else of the first.
    """
    if trials is not None and not 1 <= trials <= MOST_TRIALS:
        raise ValueError(f"give from 1 to {MOST_TRIALS:,} trials, not {trials}")
    harness = block.harness()
    if simulator is None:
        is_slow = getattr(harness.core, "longest_pause", 0) * _cost(harness) > 2 * _BUDGET
        simulator = "verilator" if is_slow and verilator.is_installed() else "amaranth"
    if simulator == "verilator":
        runner = Recorder(harness, progress)
    else:
        runner = Driver(harness)
        runner.watcher, runner.vcd = partial(progress, "Running the first trial"), vcd
    found = run_trials(block, runner, trials, seed, progress)

    shown = found.trials // 2 if found.failure else 0
    if vcd is not None and (shown or simulator != "amaranth"):
        progress("Recording the waveform")
        driver = runner if isinstance(runner, Driver) else Driver(block.harness())
        driver.vcd = vcd
        _Group(block, driver, seed, shown, found.failure.trials if found.failure else 1).run()
    return found


def run_trials(
    block: Block, runner: Runner, trials: int | None, seed: int, progress: Report
) -> Check:
    """`check`, with a simulator that is already made."""
    progress("Running the first trial")
    found, cost = _Group(block, runner, seed, 0, 1).check(), _cost(runner.harness)
    if isinstance(runner, Driver):
        runner.watcher = runner.vcd = None
    else:
        cost /= _VERILATOR_GAIN
    total = trials or _usual_trials(block, cost * max(1, found.cycles))
    pairs = range(1, total // 2 + 1 if found.passed else 0)

    def if_passed(number: int) -> Check | None:
        """A failure's inputs may be of types that cannot leave a worker."""
        each = _Group(block, runner, seed, number, total).check()
        return each if each.passed else None

    with closing(in_parallel(if_passed, pairs)) as results:
        for number, passed in zip(pairs, results, strict=True):
            each = passed or _Group(block, runner, seed, number, total).check()
            sums = {"stalled": found.stalled + each.stalled, "words": found.words + each.words}
            found = replace(each, **sums, cycles=found.cycles, figures=found.figures)
            progress("Running trials", found.trials, total)
            if not found.passed:
                return found
    if found.passed and not found.words:
        raise ValueError("the model defines no bit of any word, so nothing would be checked")
    return found


def _cost(harness: Harness) -> float:
    """That of one cycle in Amaranth's simulator."""
    return harness.size + _OVERHEAD


def _usual_trials(block: Block, cost: float) -> int:
    """The first and whole pairs, if each trial has this `cost`."""
    affordable, cases = _BUDGET * block.effort / cost, 1 + len(block.rare)
    count = max(min(affordable, _USUAL_TRIALS), min(cases, _RARE_BUDGET * affordable))
    return int(count) | 1


class _Group:
    """The first trial, or the pair with this `number`, as far as it is among the `total`."""

    def __init__(self, block: Block, runner: Runner, seed: int, number: int, total: int) -> None:
        self._block, self._runner, self._first = block, runner, max(0, 2 * number - 1)
        self._harness = harness = runner.harness
        self._cases, self._trials, cases = list[str](), list[Trial](), [USUAL, *block.rare]
        for k in range(self._first, min(2 * number + 1, total)):
            random = Random(f"{seed} {k}")
            case = (
                cases[k] if k < len(cases) else random.choice([USUAL] * (len(cases) // 2) + cases)
            )
            inputs = block.rare.get(case, block.inputs)(random)
            self._cases.append(case)
            self._trials.append(Trial(block, harness.ports, inputs))

        random, ports = Random(f"{seed} pair {number}"), harness.ports.values()
        style = _STYLES[number % len(_STYLES)]
        shares = {
            x.name: random.choice(style.inputs if x.is_input else style.outputs) for x in ports
        }
        self._rests = harness.rests(shares, random, wary=style.wary)
        self._seed, self._overlaps = random.getrandbits(32), style.overlap and self._can_overlap()

    def _can_overlap(self) -> bool:
        """Whether the second trial's words may be offered while the first is still at work.

        The first one's plain outputs then go unchecked, so not in the turn of a rare case.
        """
        first = self._trials[0]
        if first.answers.keys() - first.counts.keys() and self._first <= len(self._block.rare):
            return False
        ports, steps = self._harness.ports, [step for each in self._trials for step in each.steps]
        is_plain = any(not ports[name].is_stream for step in steps for name in step)
        return len(steps) == len(self._trials) == 2 and not (is_plain or self._block.restart)

    def _jobs(self) -> list[list[Job]]:
        """Those of each trial."""
        first, *others = self._trials
        if self._overlaps:
            a, b = first.words, others[0].words
            both = {name: [*a.get(name, ()), *b.get(name, ())] for name in {*a, *b}}
            left = {name: len(words) for name, words in b.items()}
            return [[Job(both, first.counts, left)], [Job({}, others[0].counts)]]
        restart = [pulse(self._block.restart)] if self._block.restart else []
        return [first.jobs(), *(restart + trial.jobs() for trial in others)]

    def run(self) -> tuple[list[list[Outcome]], list[Outcome]]:
        """The outcomes of each trial that was reached, and that of some idle cycles afterwards."""
        jobs, idle = self._jobs(), Job({RESET: [0] * min(self._harness.patience, _IDLE_CYCLES)})
        outcomes = iter(self._runner.run([*chain(*jobs), idle], self._rests, self._seed))
        ran = [list(islice(outcomes, len(own))) for own in jobs]
        return list(filter(None, ran)), list(outcomes)

    def check(self) -> Check:
        """Its counts of trials and of rare cases include all earlier groups."""
        (ran, after), block, stalled = self.run(), self._block, any(self._rests)
        words = {
            k: [w for each in chain(*ran, after) for w in each.words[k]] for k in ran[0][0].words
        }
        cycles, failure, figures, k = sum(each.cycles for each in ran[0]), None, {}, 0
        for k, (trial, outcomes) in enumerate(zip(self._trials, ran, strict=False)):
            if k and block.restart:  # An endless output may have run on until the restart's end.
                for name in block.endless:
                    words[name] = [w for each in outcomes[1:] for w in each.words[name]]
            own = {name: words[name][:count] for name, count in trial.counts.items()}
            words = {name: words[name][count:] for name, count in trial.counts.items()}
            fault = self._fault(trial, own, outcomes[-1])
            if not fault and trial is self._trials[-1]:
                fault = self._surplus(words, after[0])
            if fault:
                number, needed = self._first + k + 1, self._first + len(self._trials)
                case = self._cases[k]
                failure = Failure(number, case, fault, trial.inputs, stalled, k * cycles, needed)
                break
            if block.figures and not self._first + k:
                figures = block.figures(own)
        count, cycles = self._first + k + 1, figures.pop("cycles", cycles)
        simulator = "amaranth" if isinstance(self._runner, Driver) else "verilator"
        rare_cases = min(count - 1, len(block.rare))
        counts = rare_cases, stalled * (k + 1), sum(each.defined for each in self._trials[: k + 1])
        return Check(cycles, count, *counts, simulator, failure, figures)

    def _fault(self, trial: Trial, words: Words, end: Outcome) -> str | None:
        # With an overlap, a plain output may already tell of the next trial.
        names = words if self._overlaps and trial is self._trials[0] else trial.answers

        def by(answers: Answers) -> str | None:
            return trial.fault(words, end, self._harness, {name: answers[name] for name in names})

        if (fault := by(trial.answers)) or not self._block.reference:
            return fault
        fault = by(trial.answers_of(self._block.reference))
        return fault and f"by the second model, {fault}"

    def _surplus(self, words: Words, after: Outcome) -> str | None:
        for name, more in words.items():
            may_go_on = name in self._block.endless or self._harness.ports[name].valid is None
            if not may_go_on and (more or self._harness.handshake(after.seen, name)):
                return f"`{name}` offers more words than are due"
        return None
