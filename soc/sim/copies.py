"""Thousands of copies of a core that keep in step, each with secrets and masks of its own."""

from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from litepqc.cores.common.bits import ceil_div, cut, joined
from litepqc.cores.sim.harness import RESET, WORD_BITS, Job, Outcome
from litepqc.cores.sim.ports import Port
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
        ports = harness.ports.values()
        secrets = [port for port in ports if port.is_input and port.name not in (*public, RESET)]
        results = [port for port in ports if port.is_stream and not port.is_input]
        i_words, inputs = self._widened(gates.i, secrets)
        o_words, outputs = self._widened(gates.o, results)
        tables = [
            array("I", chain(*rows)) for rows in (gates.nets, inputs, outputs, [gates.probes])
        ]
        sizes = [i_words, o_words, ceil_div(len(gates.o), WORD_BITS), *map(len, tables)]
        self._preamble = b"".join([array("I", sizes), *tables])

    def _widened(self, nets: Sequence[int], ports: Sequence[Port]) -> tuple[int, list[list[int]]]:
        """Moves these payloads behind the vector of `nets`. Returns its words, and its pins."""
        end, pins = ceil_div(len(nets), WORD_BITS), [[net, k, 0] for k, net in enumerate(nets)]
        for port in ports:
            start = WORD_BITS * self._payloads[port.name].place
            for k in range(port.width):
                pins[start + k] = [nets[start + k], WORD_BITS * end + k * COPIES, 1]
            self._payloads[port.name] = Payload(end, port.width * COPIES)
            self._wide[port.name] = port.width
            end += port.width * COPIES // WORD_BITS
        return end, pins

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
