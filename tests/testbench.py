"""The package's `Bench` and `check`, as tests want them, with the waveform of `--vcd`."""

from dataclasses import replace
from random import Random

from litepqc.cores import sim
from litepqc.sw.host.lab import check

waveform = None  # Set by `--vcd`. A test that simulates several times keeps its last run.


class Bench(sim.Bench):
    def __init__(self, dut, *, stall=0.3, seed=0):
        super().__init__(dut, stall=stall, seed=seed)

    def run(self, limit=100_000):
        return super().run(limit, vcd=waveform)


def assert_right(block, trials=None, simulator="amaranth"):
    """By default, in each of its rare cases and in a few more trials."""
    trials = trials or len(block.rare) + 5
    failure = check(block, trials=trials, simulator=simulator, vcd=waveform).failure
    assert failure is None, failure


def times(block, *cases):
    """The different counts of cycles for a usual input and for some rare `cases`, or else all."""
    sources = [block.inputs, *(block.rare[case] for case in cases or block.rare)]
    found = [check(replace(block, inputs=source), trials=1) for source in sources]
    assert [each.failure for each in found if each.failure] == []
    return {each.cycles for each in found}


def answer(block, case):
    """What the model says to one of the block's rare cases."""
    inputs = block.rare[case](Random(0))
    steps = [inputs] if isinstance(inputs, dict) else inputs
    listed = [{name: list(words) for name, words in step.items()} for step in steps]
    return block.model(listed[0] if isinstance(inputs, dict) else listed)
