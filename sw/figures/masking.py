"""Where a masked decapsulation of FrodoKEM leaks, and where it does if its masks are all zero."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from unittest.mock import patch

from amaranth import Const

from litepqc.cores.common.streams import join
from litepqc.cores.frodo.decapsulation import Decapsulation
from litepqc.cores.frodo.params import TOY_SETS
from litepqc.cores.frodo.profiles import BALANCED
from litepqc.soc.schemes.frodo.experiments import experiment
from litepqc.sw.figures import tables
from litepqc.sw.figures.results import Json
from litepqc.sw.host.lab import traces, welch
from litepqc.sw.host.progress import Progress

TRACES = 20_000


def _with_zero_masks() -> AbstractContextManager[object]:
    masks = Decapsulation._masks  # pyright: ignore[reportPrivateUsage]

    def zeros(self: Decapsulation) -> object:
        words = masks(self)
        return join(self.machine.m, [words], Const(0, len(words.payload)))

    return patch.object(Decapsulation, "_masks", zeros)


def decapsulation(*, zero_masks: bool, count: int = TRACES) -> Json:
    """For each stage, its cycles, those that leak, and the highest |t|."""
    params, profile = TOY_SETS["FrodoKEM-32-SHAKE"], replace(BALANCED, masked=True)
    with Progress() as progress, _with_zero_masks() if zero_masks else nullcontext():
        recorded = traces.record(experiment("decap", params, profile, progress), count, progress)
    found = welch.assess(recorded)
    return {stage: found.summary(cycles) for stage, cycles in recorded.stages.items()}


def table(masked: Json, unmasked: Json) -> str:
    header = ["Stage", "Cycles", "Those that leak", r"Highest \|t\|"]
    header += ["With zero masks: those that leak", r"Highest \|t\|"]
    rows = [
        [
            *(f"`{stage}`", own["cycles"], own["leaking_cycles"], f"{own['max_t']:.1f}"),
            *(unmasked[stage]["leaking_cycles"], f"{unmasked[stage]['max_t']:.1f}"),
        ]
        for stage, own in masked.items()
    ]
    return tables.table(header, rows, labels=1)
