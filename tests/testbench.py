"""The package's `Bench`, with the stalls that tests want, and the waveform of `--vcd`."""

from litepqc.cores import sim

waveform = None  # Set by `--vcd`. A test that simulates several times keeps its last run.


class Bench(sim.Bench):
    def __init__(self, dut, *, stall=0.3, seed=0):
        super().__init__(dut, stall=stall, seed=seed)

    def run(self, limit=100_000):
        return super().run(limit, vcd=waveform)
