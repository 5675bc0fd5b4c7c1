"""Places and routes a netlist with one or several seeds at once, and keeps the best result."""

import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import preparation
from litepqc.soc.fpga.nextpnr import LOG, Routing, Run, Task, TooLargeError
from litepqc.soc.fpga.tool_logs import stage
from litepqc.soc.toolchain import capacity, tools
from litepqc.soc.toolchain.watcher import UNWATCHED, Watcher

FOLDER = "placer-seeds"
"""If there are several seeds, each has a folder in this one, where its log remains."""

_BYTES, _BYTES_PER_NETLIST_BYTE = 500_000_000, 20
"""The memory that is allowed for each nextpnr."""
_PATIENCE = 3
"""A router may never finish. It is stopped after this many times the steps of a good seed's."""

Judge = Callable[[Run, Routing], float]
"""Gives the MHz by which a result is ranked, or raises a `BuildError` if it misses a bound."""


@dataclass(frozen=True)
class Trial:
    """What came of one seed: either `mhz` or a `failure`."""

    seed: int
    seconds: float
    mhz: float | None = None
    failure: str | None = None

    def __str__(self) -> str:
        outcome = f": {self.failure}" if self.mhz is None else f" meets {self.mhz:.1f} MHz"
        return f"seed {self.seed}{outcome}"


@dataclass(frozen=True)
class Best:
    """`other_seconds` were spent on the other seeds alone."""

    seed: int
    mhz: float
    routing: Routing
    trials: list[Trial]
    other_seconds: float


def route(
    task: Task,
    seeds: Sequence[int],
    judge: Judge,
    progress: Watcher = UNWATCHED,
    advice: str = "",
) -> Best:
    """Leaves the best seed's files in the task's folder. Of equals, the lowest seed is the best.

    It is a `BuildError` if no seed gives a result. If one missed timing, that ends with `advice`.
    """
    netlist = preparation.prepare(task.router, task.file("--json"), task.fpga)
    shutil.rmtree(task.folder / FOLDER, ignore_errors=True)
    search = _Search(task.with_option("--json", netlist.name), seeds, judge, progress)
    at_once = capacity.at_once(_BYTES + _BYTES_PER_NETLIST_BYTE * netlist.stat().st_size)
    if seeds[1:]:
        (task.folder / LOG).unlink(missing_ok=True)
        progress.note(f"Trying {len(seeds)} seeds, {min(at_once, len(seeds))} at a time.")
    started = time.monotonic()
    search.run(at_once)
    trials = sorted(search.trials, key=lambda trial: trial.seed)
    if search.best is None:
        raise BuildError(search.explain(trials, advice))
    mhz, run, routing = search.best
    others = time.monotonic() - started - run.seconds if seeds[1:] else 0
    if seeds[1:]:
        shutil.copyfile(run.log.path, task.folder / LOG)
        for path in _products(run):
            path.replace(task.folder / path.relative_to(run.results))
    return Best(run.seed, mhz, routing, trials, others)


def _products(run: Run) -> list[Path]:
    return [path for path in run.outputs if path != run.log.path and path.exists()]


class _Search:
    def __init__(self, task: Task, seeds: Sequence[int], judge: Judge, progress: Watcher) -> None:
        self._task, self._seeds, self._judge, self._progress = task, seeds, judge, progress
        self.trials: list[Trial] = []
        self.best: tuple[float, Run, Routing] | None = None
        self._most_steps, self._missed_timing = 0, False

    def run(self, at_once: int) -> None:
        waiting, running = iter(self._seeds), list[Run]()
        with ExitStack() as stopping:
            while len(self.trials) < len(self._seeds):
                for seed in islice(waiting, at_once - len(running)):
                    running.append(Run(self._task, seed, self._results(seed)))
                    stopping.callback(running[-1].stop)
                self._show(running)
                for run in [*running]:
                    if trial := self._watch(run, tools.CHECK_SECONDS / len(running)):
                        run.stop()
                        running.remove(run)
                        self.trials.append(trial)
                        if self._seeds[1:]:
                            self._progress.note(str(trial))

    def explain(self, trials: list[Trial], advice: str) -> str:
        """Why none has given a result."""
        if trials[1:]:
            problem = "".join(f"\n  {trial}" for trial in trials)
            problem = f"none of the {len(trials)} seeds gave a bitstream:{problem}\n"
            other = f"Other seeds may do better: use --placer-seed {trials[-1].seed + 1}"
            logs = f"The logs are in {self._task.folder / FOLDER}"
        else:
            problem = f"{trials[0].failure}{'. ' * self._missed_timing}"
            other = "Another --placer-seed may do better"
            logs = f"The slowest paths are in {self._task.folder / LOG}"
        if self._missed_timing:
            return problem + ". ".join(filter(None, (other, logs, advice)))
        return problem + logs * (len(trials) > 1)

    def _results(self, seed: int) -> Path:
        return self._task.folder / FOLDER / str(seed) if self._seeds[1:] else self._task.folder

    def _show(self, running: list[Run]) -> None:
        """The line is that of the latest seed in the earliest stage."""
        run = min(reversed(running), key=lambda each: stage(each.log.stage))
        done = f"{len(self.trials)}/{len(self._seeds)} seeds done; seed {run.seed}: "
        left = done * (len(self._seeds) > 1) + run.log.left
        self._progress.state(stage(run.log.stage), left, None if self._seeds[1:] else run.log.share)

    def _watch(self, run: Run, seconds: float) -> Trial | None:
        """None, if it is still at work after so many `seconds`."""
        if not run.ends_within(seconds):
            if not 0 < _PATIENCE * self._most_steps < run.log.router_steps:
                return None
            failure = f"it was stopped with {run.log.left}, since others needed far less work"
            return Trial(run.seed, run.seconds, failure=failure)
        try:
            run.check()
            return Trial(run.seed, run.seconds, mhz=self._rank(run))
        except TooLargeError:
            raise
        except BuildError as error:
            self._discard(run)
            return Trial(run.seed, run.seconds, failure=str(error))

    def _rank(self, run: Run) -> float:
        try:
            routing = run.routing()
            mhz = self._judge(run, routing)
        except BuildError:
            self._missed_timing = True
            raise
        self._most_steps = max(self._most_steps, run.log.router_steps)
        results = [(mhz, run, routing), *([self.best] if self.best else [])]
        self.best, *worse = sorted(results, key=lambda each: (-each[0], each[1].seed))
        for _, loser, _ in worse:
            self._discard(loser)
        return mhz

    def _discard(self, run: Run) -> None:
        """Its files take hundreds of megabytes. Those of an only seed stay, to be looked into."""
        for path in _products(run) if self._seeds[1:] else ():
            path.unlink()
