"""A core under Verilator, which counts in each cycle the register and RAM-port bits that switch."""

import subprocess
from array import array
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from litepqc.cores.common.bits import ceil_div, cut, joined
from litepqc.cores.errors import BuildError
from litepqc.cores.sim.harness import WORD_BITS, Harness, Job, Outcome, payload_words, withdrawn
from litepqc.cores.sim.ports import Port
from litepqc.soc.bridge import to_verilog
from litepqc.soc.sim import verilator
from litepqc.soc.sim.probes import with_probes
from litepqc.soc.toolchain.cache import Announce, package_folder, stored
from litepqc.soc.toolchain.failures import explain

_TOP = "bench"
_ACTIVITY_BITS = 16
_INPUT, _OUTPUT, _MASK, _SIGNAL = range(4)
_STOPPED, _WITHDRAWN = 1, 2


class Recorder:
    """The simulator of a `harness`, which is built unless cached.

    A job that is to `record` does so in every cycle, or in those in which the core's output
    `trigger` is high, if it has one.

    Attributes:
        stages: The name of each bit of an outcome's `stages`. If the core has no `activity` port,
            they say which streams move.
        zero_masks: Whether the masks are all zero.
    """

    def __init__(self, harness: Harness, progress: Announce) -> None:
        self.harness, self._ports, self.zero_masks = harness, list(harness.ports.values()), False
        flags: Any = harness.ports["activity"].payload.shape() if self._place("activity") else ()
        self.stages: dict[str, int] = {
            flag.name.lower(): flag.value for flag in getattr(flags, "__members__", {}).values()
        } or {
            f"stream {port.name}": 1 << _ACTIVITY_BITS + k
            for k, port in enumerate(self._ports[: WORD_BITS - _ACTIVITY_BITS])
            if port.is_stream
        }
        progress("Generating the core's Verilog")
        verilog = with_probes(
            to_verilog(harness, _TOP), f"{_TOP}.core.{harness.within}".rstrip(".")
        )
        chain = verilator.toolchain(progress)
        model = chain.model(_TOP, [stored(f"{_TOP}.v", verilog)], "-O1", progress)
        main = package_folder("litepqc.soc.sim") / "switching.cpp"
        self._program = chain.program(main, [model], progress)

    def run(self, jobs: Sequence[Job], rests: Sequence[int] = (0,), seed: int = 0) -> list[Outcome]:
        header = [len(self._ports), min(self.harness.patience, 2**32 - 1)]
        header += [self.zero_masks, self._place("trigger"), self._place("activity")]
        header += [len(rests), *Random(seed).getstate()[1][:-1], *rests]
        for port in self._ports:
            place = self.harness.places[port.name] // WORD_BITS
            header += [self._kind(port), port.ready is None, place, port.width]
        request = b"".join([array("I", header).tobytes(), *map(self._encoded, jobs)])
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
        return self.harness.places[name] // WORD_BITS + 1 if is_signal else 0

    def _encoded(self, job: Job) -> bytes:
        head, payloads = [int(job.record)], list[bytes]()
        for port in self._ports:
            words = job.inputs.get(port.name, ())
            head += [len(words) + job.counts.get(port.name, 0), job.left.get(port.name, 0)]
            payloads += [joined(words, 4 * payload_words(port))] if words else []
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
                port.name: cut(take(count).tobytes(), 4 * payload_words(port))
                for port, count in zip(self._ports, lanes[1::2], strict=True)
                if self._kind(port) == _OUTPUT
            }
            trace = take(2 * recorded)
            cause = self._cause(fault, seen, lanes[::2]) if fault else None
            yield Outcome(given, cycles, seen, cause, trace[::2], trace[1::2])

    def _cause(self, fault: int, seen: int, due: Sequence[int]) -> str:
        if fault == _STOPPED:
            return self.harness.stopped(seen, dict(zip(self.harness.ports, due, strict=True)))
        return withdrawn(self._ports[fault - _WITHDRAWN].name)
