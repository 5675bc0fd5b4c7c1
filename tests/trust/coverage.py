"""How much of an engine's Verilog the promises reach, by Verilator's counters."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.rigs import engine
from tests.trust import designs
from tests.trust.subjects.mceliece import SUBJECT

_POINT = re.compile(r"(?m)^C '(.*\x01page\x02v_(\w+)/(.*?)\x01.*)' (\d+)$")


def points(memory):
    """Whether each point was hit, by kind: "line" for blocks and branches, or "toggle"."""
    program, hits = engine.build(memory, designs.verilog(memory), coverage=True), Counter()
    with TemporaryDirectory() as folder:
        path = Path(folder, "coverage.dat")
        for promise in SUBJECT.promises:
            with SUBJECT.rig(program, memory) as rig:
                promise(rig)
                rig.ask("coverage", path)
            for point, kind, module, count in _POINT.findall(path.read_text()):
                if module != "bench":
                    hits["toggle" if kind == "toggle" else "line", point] += int(count)
    found = defaultdict(dict)
    for (kind, point), count in hits.items():
        found[kind][point] = count > 0
    return found
