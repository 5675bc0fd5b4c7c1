"""A core under Verilator, which counts in each cycle the register and RAM-port bits that switch."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

from litepqc.cores.sim.harness import WORD_BITS, Harness, Job, Outcome
from litepqc.soc.bridge import to_verilog
from litepqc.soc.sim import verilator
from litepqc.soc.sim.jobs import ACTIVITY_BITS, TOP, Compiled, compiled
from litepqc.soc.sim.probes import with_probes
from litepqc.soc.toolchain.cache import Announce, stored


class Recorder(Compiled):
    """The simulator of a `harness`, which is built unless cached.

    Attributes:
        verilog: The harness's, with its probes.
        stages: The name of each bit of an outcome's `stages`. If the core has no `activity` port,
            they say which streams move.
    """

    def __init__(self, harness: Harness, progress: Announce) -> None:
        progress("Generating the core's Verilog")
        within = f"{TOP}.core.{harness.within}".rstrip(".")
        self.verilog = with_probes(to_verilog(harness, TOP), within)
        sources = [stored(f"{TOP}.v", self.verilog)]
        model = verilator.toolchain(progress).model(TOP, sources, "-O1", progress)
        super().__init__(harness, compiled("switching.cpp", [model], progress))
        flags: Any = harness.ports["activity"].payload.shape() if self._place("activity") else ()
        self.stages: dict[str, int] = {
            flag.name.lower(): flag.value for flag in getattr(flags, "__members__", {}).values()
        } or {
            f"stream {port.name}": 1 << ACTIVITY_BITS + k
            for k, port in enumerate(self._ports[: WORD_BITS - ACTIVITY_BITS])
            if port.is_stream
        }

    def run_each(self, jobs: Sequence[Sequence[Job]], seed: int) -> list[list[Outcome]]:
        """The outcomes of each list of jobs, which follow one another."""
        outcomes = iter(self.run([*chain(*jobs)], seed=seed))
        return [[*islice(outcomes, len(own))] for own in jobs]
