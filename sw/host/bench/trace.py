"""Where a command's cycles went, from the simulator's trace of the engine's `activity` port."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, Flag
from itertools import pairwise
from typing import Self

from litepqc.cores.scheme import AnyScheme
from litepqc.sw.host.schemes import conventions_for
from litepqc.sw.host.tables import text_table

OTHER = "other"


def stage_name(stage: Flag) -> str:
    return str(stage.name).lower()


@dataclass(frozen=True)
class Share:
    """The cycles that are `charged` to a stage alone, and all in which it is `busy`."""

    charged: int
    busy: int


@dataclass(frozen=True)
class Breakdown:
    """A command's `cycles`, which the charges of its `stages` add up to."""

    cycles: int
    stages: dict[str, Share]

    def table(self, title: str) -> str:
        rows = [
            (name.replace("_", " "), each.charged, f"{each.charged / self.cycles:.1%}", each.busy)
            for name, each in self.stages.items()
        ]
        return text_table((f"{title} by stage", "charged", "share", "busy"), rows)


@dataclass(frozen=True)
class Trace:
    """One command. `changes` has each cycle in which the port took a new value, and that value.

    A cycle is charged to the first of `stages` that is at work.
    """

    operation: Enum
    changes: list[tuple[int, int]]
    cycles: int
    stages: Sequence[Flag]

    @classmethod
    def parse(cls, line: str, scheme: AnyScheme) -> Self:
        """From a line that soc/sim/harness.cpp wrote."""
        operation, *changes, cycles = line.split()
        pairs = [(int(a), int(b)) for a, b in (change.split(":") for change in changes)]
        stages = dict.fromkeys([*conventions_for(scheme).foreground, *scheme.activity_type])
        return cls(scheme.operation_type(int(operation)), pairs, int(cycles), [*stages])

    def breakdown(self) -> Breakdown:
        durations: Counter[int] = Counter()
        for start, stop, flags in self._spans():
            durations[flags] += stop - start
        charged: Counter[str] = Counter()
        for flags, cycles in durations.items():
            charged[next((stage_name(s) for s in self.stages if flags & s.value), OTHER)] += cycles
        busy = {stage_name(stage): _busy(durations, stage) for stage in self._in_order()}
        busy[OTHER] = charged[OTHER]
        stages = {name: Share(charged[name], cycles) for name, cycles in busy.items() if cycles}
        return Breakdown(self.cycles, stages)

    def timeline(self, slices: int) -> dict[str, list[float]]:
        """For each stage that works at all, the part of each slice of time in which it does."""
        slices = min(slices, self.cycles)
        edges = [k * self.cycles // slices for k in range(slices + 1)]
        durations: list[Counter[int]] = [Counter() for _ in range(slices)]
        k = 0
        for start, stop, flags in self._spans():
            while start < stop:
                end = min(stop, edges[k + 1])
                durations[k][flags] += end - start
                start, k = end, k + (end == edges[k + 1])
        rows = {stage_name(s): [_part(d, s) for d in durations] for s in self._in_order()}
        return {name: row for name, row in rows.items() if any(row)}

    def starts(self, stage: Flag) -> list[int]:
        """The cycles in which `stage` takes up work."""
        steps = pairwise([(0, 0), *self.changes])
        return [cycle for (_, old), (cycle, new) in steps if new & ~old & stage.value]

    def _in_order(self) -> list[Flag]:
        return sorted(self.stages, key=lambda stage: stage.value)

    def _spans(self) -> Iterator[tuple[int, int, int]]:
        for (start, flags), (stop, _) in pairwise([*self.changes, (self.cycles, 0)]):
            yield start, stop, flags


def _part(durations: Counter[int], stage: Flag) -> float:
    return round(_busy(durations, stage) / durations.total(), 3)


def _busy(durations: Counter[int], stage: Flag) -> int:
    return sum(cycles for flags, cycles in durations.items() if flags & stage.value)
