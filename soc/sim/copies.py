"""Thousands of copies of a core that keep in step, each with secrets and masks of its own."""

from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from litepqc.cores.common.bits import ceil_div, cut, joined
from litepqc.cores.sim.harness import RESET, WORD_BITS, Job, Outcome
from litepqc.soc.sim.gates import gates_of
from litepqc.soc.sim.jobs import TOP, Compiled, Payload, compiled
from litepqc.soc.sim.switching import Recorder
from litepqc.soc.toolchain.cache import Announce

COPIES = 4_096
"""As in copies.cpp."""
_BYTES = COPIES // 8


class Copies(Compiled):
    """They count the same switches as `recorder`, in far less time for each trace.

    Only secret inputs and the payloads of output streams may differ between them. Those are *wide*:
    each of their bits has one for each copy, in a place behind the harness's own vectors.
    """

    _sample_words = COPIES // 2

    def __init__(self, recorder: Recorder, public: Collection[str], progress: Announce) -> None:
        harness, gates = recorder.harness, gates_of(recorder.verilog, TOP, progress)
        super().__init__(harness, compiled("copies.cpp", [], progress))
        self.zero_masks, self._wide = recorder.zero_masks, dict[str, int]()
        vectors = gates.o, gates.i
        pins = [{k: (net, k, 0) for k, net in enumerate(nets)} for nets in vectors]
        ends = [ceil_div(len(nets), WORD_BITS) for nets in vectors]
        seen = ends[0]
        for name, port in harness.ports.items():
            if name not in (*public, RESET) if port.is_input else port.is_stream:
                side, start = port.is_input, WORD_BITS * self._payloads[name].place
                for k in range(port.width):
                    bit = WORD_BITS * ends[side] + k * COPIES
                    pins[side][start + k] = vectors[side][start + k], bit, 1
                self._payloads[name] = Payload(ends[side], port.width * COPIES)
                self._wide[name] = port.width
                ends[side] += port.width * COPIES // WORD_BITS
        rows = gates.nets, pins[1].values(), pins[0].values(), [gates.probes]
        tables = [array("I", chain(*each)) for each in rows]
        self._preamble = b"".join(
            [array("I", [ends[1], ends[0], seen, *map(len, tables)]), *tables]
        )

    def run_each(self, jobs: Sequence[Sequence[Job]], seed: int) -> list[list[Outcome]]:
        """The outcomes of each copy's own jobs, from power-up."""
        merged = [self._merged(step) for step in zip(*jobs, strict=True)]
        outcomes = self.run(merged, seed=seed)
        return [[*own] for own in zip(*(self._parted(x, len(jobs)) for x in outcomes), strict=True)]

    def _traced(self, words: memoryview) -> tuple[Any, Any]:
        cycles = np.asarray(words).reshape(-1, 1 + self._sample_words)
        return np.ascontiguousarray(cycles[:, 1:].view(np.uint16).T), cycles[:, 0]

    def _merged(self, jobs: Sequence[Job]) -> Job:
        inputs = dict(jobs[0].inputs)
        for name in (name for name in self._wide if inputs.get(name)):
            width, size = self._wide[name], ceil_div(self._wide[name], 8)
            octets = b"".join(joined(job.inputs[name], size) for job in jobs)
            words = np.frombuffer(octets, np.uint8).reshape(len(jobs), len(inputs[name]), size)
            bits = np.unpackbits(np.resize(words, (COPIES, *words.shape[1:])), 2, width, "little")
            planes = np.packbits(bits.transpose(1, 2, 0), 2, bitorder="little")
            inputs[name] = cut(planes.tobytes(), width * _BYTES)
        return replace(jobs[0], inputs=inputs)

    def _parted(self, outcome: Outcome, count: int) -> Iterator[Outcome]:
        given: dict[str, tuple[int, np.ndarray]] = {}
        for name, words in outcome.words.items():
            width = self._wide[name]
            planes = np.frombuffer(joined(words, width * _BYTES), np.uint8)
            bits = np.unpackbits(planes.reshape(len(words), width, _BYTES), 2, bitorder="little")
            given[name] = ceil_div(width, 8), np.packbits(bits.transpose(2, 0, 1), 2, "little")
        for k in range(count):
            own = {name: cut(rows[k].tobytes(), size) for name, (size, rows) in given.items()}
            yield replace(outcome, words=own, switches=outcome.switches[k])
