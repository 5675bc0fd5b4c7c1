"""Records traces of a fixed secret and of random ones, in a random order."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litepqc.soc.sim.experiment import Experiment, Secret
from litepqc.soc.sim.switching import Outcome
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.progress import Progress

FIXED, RANDOM = 0, 1
MAX_SAMPLES = 2**29
"""Cycles and bytes of input, summed over all traces. They are kept in memory."""

_BATCH_CYCLES = 100_000
_MAX_BATCH = 200


@dataclass(frozen=True)
class Traces:
    """A row for each trace. One that is shorter than the others ends in zeros.

    Attributes:
        stages: For each stage that works at all, whether it does in each cycle of the fixed trace.
    """

    switches: NDArray[np.int16]
    labels: NDArray[np.uint16]
    inputs: NDArray[np.uint8]
    stages: dict[str, NDArray[np.bool_]]


def record(experiment: Experiment, count: int, progress: Progress) -> Traces:
    progress("Recording the first trace")
    fixed = experiment.fixed()
    [outcomes] = experiment.run([fixed])
    flags = np.concatenate([np.asarray(outcome.stages, np.uint32) for outcome in outcomes])
    if count > (most := MAX_SAMPLES // (len(flags) + len(fixed.data))):
        raise InputError(f"a trace has {len(flags):,} cycles, so --traces can be at most {most:,}")

    labels = [FIXED, RANDOM] * (count // 2) + [RANDOM] * (count % 2)
    Random(0).shuffle(labels)
    size = min(_MAX_BATCH, max(2, _BATCH_CYCLES // len(flags)))

    def batch(start: int) -> list[tuple[NDArray[np.int16], bytes]]:
        """It has a generator of its own, so that the traces do not depend on the threads' pace."""
        own = labels[start : start + size]
        drawn = iter(experiment.draw(Random(start), sum(own)))
        secrets: list[Secret] = [next(drawn) if label == RANDOM else fixed for label in own]
        traces = map(_joined, experiment.run(secrets, start))
        return [(trace, secret.data) for trace, secret in zip(traces, secrets, strict=True)]

    rows: list[tuple[NDArray[np.int16], bytes]] = []
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for part in pool.map(batch, range(0, count, size)):
            rows += part
            progress("Recording traces", len(rows), count)
    finally:
        pool.shutdown(cancel_futures=True)

    switches = _padded([trace for trace, _ in rows])
    inputs = _padded([np.frombuffer(data, np.uint8) for _, data in rows])
    flags = np.pad(flags, (0, switches.shape[1] - len(flags)))
    stages = {name: flags & bit != 0 for name, bit in experiment.recorder.stages.items()}
    working = {name: cycles for name, cycles in stages.items() if cycles.any()}
    return Traces(switches, np.array(labels, np.uint16), inputs, working)


def _joined(outcomes: list[Outcome]) -> NDArray[np.int16]:
    switches = np.concatenate([np.asarray(outcome.switches, np.uint32) for outcome in outcomes])
    return np.minimum(switches, np.iinfo(np.int16).max).astype(np.int16)


def _padded(rows: list[NDArray[Any]]) -> NDArray[Any]:
    table = np.zeros((len(rows), max(map(len, rows))), rows[0].dtype)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row
    return table
