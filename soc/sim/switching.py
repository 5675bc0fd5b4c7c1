"""A core under Verilator, which counts in each cycle the register and RAM-port bits that switch."""

import struct
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from amaranth.lib import wiring

from litepqc.cores.common.bits import ceil_div, cut
from litepqc.cores.errors import BuildError
from litepqc.cores.sim.feed import MAX_CYCLES, Words
from litepqc.soc.bridge import flatten, to_verilog
from litepqc.soc.sim import verilator
from litepqc.soc.sim.probes import with_probes
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import Announce, package_folder, stored

_TOP = "core"
_ACTIVITY_BITS = 16
_NO_VERDICT = 2**32 - 1


@dataclass(frozen=True)
class Job:
    """It lasts until the outputs have given their `counts`, by the rule of a `Feed`."""

    inputs: Words
    counts: Mapping[str, int]
    verdict: str | None = None
    reset: bool = False
    record: bool = False


@dataclass(frozen=True)
class Outcome:
    """Each output's `words`, and for each cycle recorded its `switches` and its `stages`."""

    words: Words
    switches: Sequence[int]
    stages: Sequence[int]


class Recorder:
    """The simulator of `core`, which is built unless cached. It counts within `part`, if given.

    Attributes:
        inputs, outputs: The width of each stream's payload.
        stages: The name of each bit of an outcome's `stages`. If the core has no `activity` port,
            they say which streams move.
    """

    def __init__(self, core: Any, progress: Announce, part: str = "") -> None:  # noqa: ANN401
        ports = {
            name: (member, len(value)) for name, member, value in flatten(core.signature, core)
        }
        self.inputs: dict[str, int] = {}
        self.outputs: dict[str, int] = {}
        for name, (member, width) in ports.items():
            if name.endswith("__payload"):
                side = self.inputs if member.flow == wiring.In else self.outputs
                side[name.removesuffix("__payload")] = width
        if "activity" in ports:
            self.stages = {
                str(flag.name).lower(): flag.value for flag in ports["activity"][0].shape
            }
        else:
            streams = enumerate([*self.inputs, *self.outputs], _ACTIVITY_BITS)
            self.stages = {f"stream {name}": 1 << k for k, name in streams}

        progress("Generating the core's Verilog")
        verilog = with_probes(to_verilog(core, _TOP), f"{_TOP}.{part}" if part else _TOP)
        sources = [stored("bench.v", self._bench(set(ports))), stored("core.v", verilog)]
        chain = verilator.toolchain(progress)
        model = chain.model("bench", sources, "-O1", progress)
        main = package_folder("litepqc.soc.sim") / "switching.cpp"
        self._program = chain.program(main, [model], progress)

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        """Runs them in order in a new simulation, so the first must `reset` it."""
        widths = [_words(width) for width in (*self.inputs.values(), *self.outputs.values())]
        with TemporaryDirectory() as folder:
            with Path(folder, "jobs").open("wb") as file:
                file.write(_packed([len(self.inputs), len(self.outputs), *widths]))
                file.writelines(map(self._encoded, jobs))
            tools.run("The simulator", [self._program, "jobs", "outcomes"], Path(folder))
            words = array("I", Path(folder, "outcomes").read_bytes())
        return list(self._decoded(words))

    def _encoded(self, job: Job) -> bytes:
        verdict = list(self.outputs).index(job.verdict) if job.verdict else _NO_VERDICT
        counts = [len(job.inputs.get(name, ())) for name in self.inputs]
        counts += [job.counts.get(name, 0) for name in self.outputs]
        payloads = (
            word.to_bytes(4 * _words(width), "little")
            for name, width in self.inputs.items()
            for word in job.inputs.get(name, ())
        )
        return _packed([job.reset, job.record, verdict, MAX_CYCLES, *counts]) + b"".join(payloads)

    def _decoded(self, words: "array[int]") -> Iterable[Outcome]:
        place = 0

        def take(count: int) -> "array[int]":
            nonlocal place
            place += count
            return words[place - count : place]

        while place < len(words):
            finished, *counts, cycles = take(len(self.outputs) + 2)
            if not finished:
                raise BuildError(f"the core has not finished after {MAX_CYCLES:,} cycles")
            given = {
                name: cut(take(count * _words(width)).tobytes(), 4 * _words(width))
                for (name, width), count in zip(self.outputs.items(), counts, strict=True)
            }
            trace = take(2 * cycles)
            yield Outcome(given, trace[::2], trace[1::2])

    def _bench(self, ports: set[str]) -> str:
        """The core between the two vectors that switching.cpp describes. Outputs never stall."""
        wires = {"clk": "clk", "rst": "rst", "activity": f"o[64 +: {_ACTIVITY_BITS}]"}
        i, o = 32, 96
        for k, (name, width) in enumerate(self.inputs.items()):
            wires |= {f"{name}__valid": f"i[{k}]", f"{name}__ready": f"o[{k}]"}
            wires[f"{name}__payload"], i = f"i[{i} +: {width}]", i + 32 * _words(width)
        for k, (name, width) in enumerate(self.outputs.items()):
            wires |= {f"{name}__valid": f"o[{32 + k}]", f"{name}__ready": "1'b1"}
            wires[f"{name}__payload"], o = f"o[{o} +: {width}]", o + 32 * _words(width)
        connected = [
            f".{name}({wire})" for name, wire in wires.items() if name in {*ports, "clk", "rst"}
        ]
        always_ready = [
            f"  assign o[{k}] = 1;\n"
            for k, name in enumerate(self.inputs)
            if f"{name}__ready" not in ports
        ]
        # Verilator makes an array only of a port of over 64 bits.
        return (
            f"module bench(input clk, input rst, input [{i + 63}:0] i, output [{o - 1}:0] o);\n"
            f"  {_TOP} core({', '.join(connected)});\n{''.join(always_ready)}endmodule\n"
        )


def _words(bits: int) -> int:
    return max(1, ceil_div(bits, 32))


def _packed(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)
