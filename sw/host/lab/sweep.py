"""Runs one core in Amaranth's simulator, for each of some settings."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from litepqc.cores.errors import refusals
from litepqc.cores.scheme import AnyProfile, AnySet
from litepqc.cores.sim import SimulationError
from litepqc.soc.sim.lab import ENGINE, lab_of
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.profiles import setting
from litepqc.sw.host.progress import Progress

MAX_RUNS = 256

Settings = dict[str, int | bool]


@dataclass(frozen=True)
class Run:
    """`details` has any further figures, and `fault` the first wrong result."""

    settings: Settings
    cycles: int
    fault: str | None
    details: dict[str, int] = field(default_factory=dict[str, int])

    def fields(self) -> dict[str, object]:
        verdict = {"passed": self.fault is None, "fault": self.fault}
        return {"settings": self.settings, "cycles": self.cycles, **verdict, **self.details}


def combinations(changes: Sequence[str], params: AnySet | None = None) -> list[Settings]:
    """Every combination of the values in some `KEY=V[,V...]`. The last key varies fastest."""
    lists: dict[str, list[int | bool]] = {}
    for change in changes:
        key, equals, values = (part.strip() for part in change.partition("="))
        try:
            if not equals:
                raise InputError("give KEY=VALUE, or several values as in fft_lanes=1,2,4")
            if key in lists:
                raise InputError(f"{key} is given twice; list its values with commas")
            lists[key] = list(
                dict.fromkeys(setting(key, text, params) for text in values.split(","))
            )
        except InputError as error:
            raise InputError(f"--with {change}: {error}") from None
    if (count := math.prod(map(len, lists.values()))) > MAX_RUNS:
        raise InputError(f"--with asks for {count:,} runs, and the limit is {MAX_RUNS}")
    return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]


class Point:
    """The core `name` with some `changes` to a profile. Making it checks those."""

    def __init__(
        self, name: str, params: AnySet, base: AnyProfile, changes: Mapping[str, int | bool]
    ) -> None:
        self._lab = lab_of(params)
        profile = self._lab.suited(name, params, replace(base, **changes), changes.keys())
        if changes:
            profile = replace(profile, name=f"{base.name} with {describe(changes)}")
        self.name, self.params, self.profile = name, params, profile
        keys = dict.fromkeys([*self._lab.cores[name].settings, *changes])
        self.settings: Settings = {key: getattr(profile, key) for key in keys}
        refusals(profile, self._core)

    def run(self, progress: Progress, step: str, *, with_model: bool, vcd: Path | None) -> Run:
        def simulate() -> Run:
            if self.name == ENGINE:
                return self._exchange(progress, step, vcd, with_model=with_model)
            progress(step)
            trial = self._lab.trial(self.name, self.params, self.profile)
            result = trial.feed.run(vcd=vcd, watcher=lambda done, of: progress(step, done, of))
            progress("Checking its answers")
            return Run(self.settings, result.cycles, trial.fault(result, with_model=with_model))

        try:
            return refusals(self.profile, simulate)
        except SimulationError as error:
            return Run(self.settings, 0, str(error))
        except RecursionError:
            raise InputError(
                f"{self.name} is too wide for Amaranth's simulator with {describe(self.settings)}"
            ) from None

    def sized(self, run: Run) -> Run:
        """`run`, with what the core takes on an ECP5."""
        from litepqc.soc.bridge import to_verilog
        from litepqc.soc.fpga.area import size_alone

        size = size_alone(to_verilog(self._core(), "core"), "core")
        return replace(run, details=run.details | asdict(size))

    def _core(self) -> Any:  # noqa: ANN401
        return self._lab.core(self.name, self.params, self.profile)

    def _exchange(
        self, progress: Progress, step: str, vcd: Path | None, *, with_model: bool
    ) -> Run:
        def announce(operation: str) -> None:
            progress(f"{step}: {operation}")

        made = self._lab.exchange(self.params, self.profile, vcd, announce, with_model)
        details = {f"{name}_cycles": cycles for name, cycles in made.cycles.items()}
        details["attempts"] = made.attempts
        return Run(self.settings, sum(made.cycles.values()), made.fault, details)


def describe(settings: Mapping[str, int | bool]) -> str:
    return ", ".join(f"{key}={str(value).lower()}" for key, value in settings.items())


def as_csv(name: str, params: AnySet, runs: Sequence[Run]) -> bytes:
    rows = [
        {"core": name, "params": params.name}
        | {key: str(value).lower() for key, value in run.settings.items()}
        | {"cycles": run.cycles, "passed": str(run.fault is None).lower(), **run.details}
        for run in runs
    ]
    writer = csv.DictWriter(text := io.StringIO(), list(max(rows, key=len)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
