"""Speaks to a compiled simulator that does its jobs by jobs.h."""

import subprocess
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from litepqc.cores.common.bits import ceil_div, cut, joined
from litepqc.cores.errors import BuildError
from litepqc.cores.sim.harness import WORD_BITS, Harness, Job, Outcome, withdrawn
from litepqc.cores.sim.ports import Port
from litepqc.soc.sim import verilator
from litepqc.soc.toolchain.cache import Announce
from litepqc.soc.toolchain.failures import explain

TOP = "bench"
ACTIVITY_BITS = 16
"""Above those, a cycle's stages have a bit for each stream that moves."""

_INPUT, _OUTPUT, _MASK, _SIGNAL = range(4)
_STOPPED, _OUT_OF_STEP, _WITHDRAWN = range(1, 4)


class Payload(NamedTuple):
    """The word of a vector at which a port's begins, and its bits."""

    place: int
    width: int

    @property
    def size(self) -> int:
        """In bytes, of whole words."""
        return 4 * max(1, ceil_div(self.width, WORD_BITS))


def compiled(main: str, models: Sequence[Path], progress: Announce) -> Path:
    """The program of the file called `main`, which lies beside this one."""
    source, header = (Path(__file__).with_name(name) for name in (main, "jobs.h"))
    return verilator.toolchain(progress).program(source, models, progress, headers=[header])


class Compiled:
    """The `program` that simulates a `harness`.

    A job that is to `record` does so in every cycle, or in those in which the core's output
    `trigger` is high, if it has one.

    Attributes:
        zero_masks: Whether the masks are all zero.
    """

    _preamble, _sample_words = b"", 1

    def __init__(self, harness: Harness, program: Path) -> None:
        self.harness, self._ports, self.zero_masks = harness, list(harness.ports.values()), False
        self._program = program
        self._payloads = {
            port.name: Payload(harness.places[port.name] // WORD_BITS + 1, port.width)
            for port in self._ports
        }

    def run(self, jobs: Sequence[Job], rests: Sequence[int] = (0,), seed: int = 0) -> list[Outcome]:
        header = [len(self._ports), min(self.harness.patience, 2**32 - 1)]
        header += [self.zero_masks, self._place("trigger"), self._place("activity")]
        header += [len(rests), *Random(seed).getstate()[1][:-1], *rests]
        for port in self._ports:
            place = self.harness.places[port.name] // WORD_BITS
            header += [self._kind(port), port.ready is None, place, *self._payloads[port.name]]
        request = b"".join([self._preamble, array("I", header), *map(self._encoded, jobs)])
        ran = subprocess.run([self._program], input=request, capture_output=True)
        if ran.returncode:
            output = ran.stderr.decode(errors="replace")
            raise BuildError(explain("The simulator", output, ran.returncode))
        return list(self._decoded(memoryview(ran.stdout).cast("I")))

    def _kind(self, port: Port) -> int:
        if port.is_input:
            return _MASK if port.name in self.harness.masks else _INPUT
        return _OUTPUT if port.is_stream else _SIGNAL

    def _place(self, name: str) -> int:
        """Which word of the vector holds this plain output, or 0."""
        port = self.harness.ports.get(name)
        is_signal = port is not None and self._kind(port) == _SIGNAL
        return self._payloads[name].place if is_signal else 0

    def _encoded(self, job: Job) -> bytes:
        head, payloads = [int(job.record)], list[bytes]()
        for port in self._ports:
            words = job.inputs.get(port.name, ())
            head += [len(words) + job.counts.get(port.name, 0), job.left.get(port.name, 0)]
            payloads += [joined(words, self._payloads[port.name].size)] if words else []
        return array("I", head).tobytes() + b"".join(payloads)

    def _decoded(self, words: memoryview) -> Iterator[Outcome]:
        place, seen_words = 0, ceil_div(len(self.harness.o), WORD_BITS)

        def take(count: int) -> memoryview:
            nonlocal place
            place += count
            return words[place - count : place]

        while place < len(words):
            fault, cycles, recorded = take(3)
            lanes = take(2 * len(self._ports)).cast("B").cast("i")
            seen = int.from_bytes(take(seen_words), "little")
            given = {
                port.name: cut(take(count).tobytes(), self._payloads[port.name].size)
                for port, count in zip(self._ports, lanes[1::2], strict=True)
                if self._kind(port) == _OUTPUT
            }
            trace = self._traced(take((1 + self._sample_words) * recorded))
            cause = self._cause(fault, seen, lanes[::2]) if fault else None
            yield Outcome(given, cycles, seen, cause, *trace)

    def _traced(self, words: memoryview) -> tuple[Any, Sequence[int]]:
        """The switches and the stages."""
        return words[1::2], words[::2]

    def _cause(self, fault: int, seen: int, due: Sequence[int]) -> str:
        if fault == _OUT_OF_STEP:
            return "its handshakes or its states depend on a secret or a mask"
        if fault == _STOPPED:
            return self.harness.stopped(seen, dict(zip(self.harness.ports, due, strict=True)))
        return withdrawn(self._ports[fault - _WITHDRAWN].name)
