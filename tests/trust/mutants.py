"""Engines with one wrong wire each, chosen by yosys, and whether the promises notice."""

import random
import re

from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.soc.fpga.ecp5 import without_zeroed_rams
from litepqc.soc.toolchain.cache import cached
from tests.programs import yosys
from tests.rigs import engine
from tests.trust import designs
from tests.trust.subjects.mceliece import SUBJECT

# The profiler's port is left open, and logic that synthesis would remove goes first.
_PREPARE = (
    f"read_verilog engine.v; hierarchy -top {MCELIECE.module}; proc; flatten; "
    "delete -output w:activity; opt -keepdc; memory_dff; wreduce; opt -full -keepdc; "
    "memory_collect; opt_clean; write_rtlil engine.il; mutate -list 1000 -seed 1 -o all.ys"
)


def _mutated(memory, count):
    """A folder with `count` mutations in chosen.ys, and an engine that has a port to pick one."""
    source = without_zeroed_rams(designs.verilog(memory))

    def build(folder):
        (folder / "engine.v").write_text(source)
        yosys(_PREPARE, folder)
        listed = (folder / "all.ys").read_text().splitlines()
        listed = [line for line in listed if not re.search(r"-port \w*CLK", line)]
        chosen = random.Random(1).sample(listed, count)
        lines = (f"{line} -ctrl mutant 16 {k}\n" for k, line in enumerate(chosen, 1))
        (folder / "chosen.ys").write_text("".join(lines))
        script = "read_rtlil engine.il; script chosen.ys; opt_clean"
        yosys(f"{script}; write_verilog -noattr mutated.v", folder)

    return cached("mutants", [source, _PREPARE, count], build)


def _is_caught(program, memory, mutant):
    for promise in SUBJECT.promises:
        try:
            with SUBJECT.rig(program, memory, mutant=mutant) as rig:
                promise(rig)
        except (AssertionError, ValueError):  # The model refuses a malformed key or ciphertext.
            return True
    return False


def survivors(memory, count):
    """The yosys commands of those among `count` mutants that keep every promise."""
    folder = _mutated(memory, count)
    program = engine.build(memory, (folder / "mutated.v").read_text())
    assert not _is_caught(program, memory, 0), "the engine fails without a mutation"
    chosen = (folder / "chosen.ys").read_text().splitlines()
    return [line for k, line in enumerate(chosen, 1) if not _is_caught(program, memory, k)]
