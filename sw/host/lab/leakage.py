"""Simulated power traces of a block, and the cycles in which they depend on its secret.

Half of the traces have one fixed secret and half have random ones, in a random order.
"""

import textwrap
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from litepqc.cores.common.bits import ceil_div, joined
from litepqc.cores.sim.block import Block, Inputs, Trial, pulse, steps_of
from litepqc.cores.sim.harness import RESET
from litepqc.soc.sim.copies import COPIES, Copies
from litepqc.soc.sim.switching import Recorder
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.lab import welch
from litepqc.sw.host.lab.checking import Report, quiet, run_trials
from litepqc.sw.host.lab.parallel import in_parallel

__all__ = ["Leakage", "Traces", "leakage"]

FEWEST_TRACES, MOST_TRACES = 8, 10**6
MAX_SAMPLES = 2**29
"""Cycles and bytes of input, summed over all the traces that are kept."""

_FIXED, _RANDOM = 0, 1
_BATCH_CYCLES = 400_000
_MAX_BATCH = 1_000
_FEWEST_AT_ONCE = 1_000
"""Fewer traces do not repay making the gates for `Copies`."""
_MOST_SHOWN = 600


@dataclass(frozen=True)
class Traces:
    """A row for each trace. One that is shorter than the others ends in zeros."""

    switches: NDArray[np.int16]
    labels: NDArray[np.uint16]
    inputs: NDArray[np.uint8]


@dataclass(frozen=True)
class Leakage:
    """Welch's `t` in each cycle, and the `control`: t between two halves of the random traces.

    Attributes:
        stages: For each stage that works at all, whether it does in each cycle of the fixed trace.
        traces: If they were kept.
    """

    t: NDArray[np.float64]
    control: NDArray[np.float64]
    threshold: float
    stages: dict[str, NDArray[np.bool_]]
    traces: Traces | None = None

    def summary(self, stage: str | None = None) -> dict[str, float | int]:
        """The `cycles` of a stage, or of the whole trace, its `leaking_cycles` and its `max_t`."""
        size = np.abs(self.t if stage is None else self.t[self.stages[stage]])
        leaking = int(np.sum(size > self.threshold))
        return {
            "cycles": len(size),
            "leaking_cycles": leaking,
            "max_t": round(float(size.max()), 2),
        }


def leakage(
    block: Block,
    traces: int,
    *,
    order: Literal[1, 2] = 1,
    zero_masks: bool = False,
    keep: bool = False,
    progress: Report = quiet,
) -> Leakage:
    """Raises a `DeviceError` if the core gives a wrong result, in `check` or in any trace.

    Args:
        order: 1 compares the means of the two sets, and 2 their variances.
        keep: Whether to keep the traces. Otherwise the memory does not grow with their number.
    """
    if not FEWEST_TRACES <= traces <= MOST_TRACES or order not in (1, 2):
        raise ValueError(f"give {FEWEST_TRACES} to {MOST_TRACES:,} traces, and an order of 1 or 2")
    if zero_masks and not block.masks:
        raise InputError("the core has no masks, so they cannot be made zero")
    campaign = _Campaign(block, traces, progress)
    campaign.recorder.zero_masks = zero_masks
    if keep and traces > (most := MAX_SAMPLES // (len(campaign.flags) + campaign.secret_bytes)):
        raise InputError(
            f"a trace has {len(campaign.flags):,} cycles, so at most {most:,} can be kept: "
            "ask for fewer, or for none to be saved (--no-traces)"
        )
    plain = replace(block, reference=None)
    checked = run_trials(plain, campaign.recorder, 2 * len(block.rare) + 3, 0, progress)
    if failure := checked.failure:
        raise _refusal(f"for {failure.case}", failure.fault, failure.inputs)

    if block.in_step and traces >= _FEWEST_AT_ONCE:
        campaign.runner = Copies(campaign.recorder, block.public, progress)
        campaign.batch_size = COPIES
    sums, kept = [welch.Sums(campaign.centre) for _ in range(3)], list[Traces]()
    starts = range(0, traces, campaign.batch_size)
    with closing(in_parallel(lambda start: campaign.batch(start, keep), starts)) as batches:
        for parts, rows in batches:
            sums = [total + part for total, part in zip(sums, parts, strict=True)]
            kept += [rows] if rows else []
            progress("Recording traces", sum(each.count for each in sums), traces)

    fixed, even, odd = sums
    t = welch.t_between(fixed, even + odd, order)
    if not (campaign.centre.any() or t.any()):
        raise InputError("no register or RAM port ever switches, and the traces count nothing else")
    control = np.pad(found := welch.t_between(even, odd, order), (0, len(t) - len(found)))
    flags = np.pad(campaign.flags, (0, len(t) - len(campaign.flags)))
    stages = {name: flags & bit != 0 for name, bit in campaign.recorder.stages.items()}
    working = {name: cycles for name, cycles in stages.items() if cycles.any()}
    threshold = welch.threshold(len(t), even.count + odd.count)
    return Leakage(t, control, threshold, working, _stacked(kept) if keep else None)


def _refusal(when: str, fault: str, inputs: Inputs) -> DeviceError:
    shown = textwrap.shorten(str(inputs), _MOST_SHOWN)
    return DeviceError(
        f"the core is wrong {when}, so no trace is reported: {fault}. Its input was {shown}"
    )


class _Campaign:
    """Each batch has a generator of its own, so the traces do not depend on who records them."""

    def __init__(self, block: Block, count: int, progress: Report) -> None:
        self._block, harness = block, block.harness()
        self._ports = harness.ports
        self._fixed = Trial(block, self._ports, (block.fixed or block.inputs)(Random("fixed")))
        self.recorder, self.secret_bytes = Recorder(harness, progress), 0
        self.runner: Recorder | Copies = self.recorder
        progress("Recording the first trace")
        [(self.centre, self.flags)] = self._record([self._fixed], 0)
        if not len(self.flags):
            raise InputError("the core's `trigger` is never high, so there is nothing to record")
        self.secret_bytes = len(self._secret(self._fixed))
        self.batch_size = min(
            _MAX_BATCH, max(2, _BATCH_CYCLES // (len(self.flags) + self.secret_bytes))
        )
        # 0 is the fixed secret, and 1 and 2 are the two halves of the random ones.
        sets = np.resize(np.array([1, 0, 2, 0], np.uint8), count)
        self._sets = np.random.default_rng(0).permutation(sets)

    def batch(self, start: int, keep: bool) -> tuple[list[welch.Sums], Traces | None]:
        random, sets = Random(start), self._sets[start : start + self.batch_size]
        trials = [self._draw(random) if which else self._fixed for which in sets]
        switches = _padded([trace for trace, _ in self._record(trials, start + 1)])
        sums = [welch.Sums(self.centre, switches[sets == k]) for k in range(3)]
        if not keep:
            return sums, None
        secrets = _padded([np.frombuffer(self._secret(trial), np.uint8) for trial in trials])
        return sums, Traces(switches, np.where(sets, _RANDOM, _FIXED).astype(np.uint16), secrets)

    def _draw(self, random: Random) -> Trial:
        """Its public inputs are the fixed trial's."""
        drawn, public = self._block.inputs(random), self._block.public
        steps = steps_of(drawn)
        for step, fixed in zip(steps, steps_of(self._fixed.inputs), strict=False):
            step.update({name: fixed[name] for name in public if name in fixed})
        return Trial(self._block, self._ports, steps if isinstance(drawn, Sequence) else steps[0])

    def _secret(self, trial: Trial) -> bytes:
        secret = ((k, words) for k, words in trial.words.items() if k not in self._block.public)
        return b"".join(joined(words, ceil_div(self._ports[k].width, 8)) for k, words in secret)

    def _record(self, trials: list[Trial], seed: int) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        """The switches and the stages of each, which begins with a reset. Its result is checked."""
        jobs, found = [[pulse(RESET), *trial.jobs(record=True)] for trial in trials], []
        for trial, (_, *ran) in zip(trials, self.runner.run_each(jobs, seed), strict=True):
            words = {name: [w for each in ran for w in each.words[name]] for name in trial.counts}
            if fault := trial.fault(words, ran[-1], self.recorder.harness, trial.answers):
                raise _refusal("in a trace", fault, trial.inputs)
            switches = np.concatenate([np.asarray(each.switches, np.uint32) for each in ran])
            stages = np.concatenate([np.asarray(each.stages, np.uint32) for each in ran])
            found.append((np.minimum(switches, np.iinfo(np.int16).max).astype(np.int16), stages))
        return found


def _padded(rows: Sequence[NDArray[Any]]) -> NDArray[Any]:
    table = np.zeros((len(rows), max(map(len, rows))), rows[0].dtype)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row
    return table


def _stacked(batches: Sequence[Traces]) -> Traces:
    return Traces(
        _padded([row for batch in batches for row in batch.switches]),
        np.concatenate([batch.labels for batch in batches]),
        _padded([row for batch in batches for row in batch.inputs]),
    )
