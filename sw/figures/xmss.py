"""Measures XMSS, and rewrites the tables of docs/reference/xmss.md."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from litepqc.cores.sim.harness import Harness, Job
from litepqc.cores.xmss.params import PARAMETER_SETS
from litepqc.cores.xmss.profiles import PROFILES
from litepqc.cores.xmss.verifier import Verifier
from litepqc.soc.schemes.xmss.one_leaf_key import SEED, one_leaf
from litepqc.soc.sim.switching import Recorder
from litepqc.soc.toolchain.cache import silent
from litepqc.sw.figures import tables
from litepqc.sw.figures.results import ROOT, Json, kept, options_of, result
from litepqc.sw.host.bench.report import TITLES
from litepqc.sw.host.bench.signer import STEPS
from litepqc.sw.host.schemes.xmss.bench import PUBLISHED

PAGE = ROOT / "docs/reference/xmss.md"
PARAMS = PARAMETER_SETS["XMSS-SHA2_10_256"]
END = 1 << 8


def cycles(reuse: bool) -> str:
    rows = []
    for name, profile in PROFILES.items():
        run = result(f"xmss-{name}", f"bench --params {PARAMS.name} --profile {name}", reuse)
        rows.append([f"`{name}`", profile.lanes, *run["cycles"].values()])
    [wang] = (design for design in PUBLISHED if design.code == PARAMS.name)
    rows.append([wang.name, 1, *(wang.cycles.get(name, "") for name in STEPS)])
    return tables.table(["", "Lanes", *(TITLES[name] for name in STEPS)], rows, labels=1)


def measure_verifier() -> Json:
    known = one_leaf(PARAMS)
    inputs = {"signature_i": known.signature[-PARAMS.signature_bytes :], "message": [*SEED, END]}
    recorder = Recorder(Harness(Verifier(PARAMS, known.public_key)), silent)
    [outcome] = recorder.run([Job(inputs, {"verdict": 1})])
    assert list(outcome.words["verdict"]) == [1]
    with TemporaryDirectory() as folder:
        Path(folder, "pk").write_bytes(known.public_key)
        command = [sys.executable, ROOT / "examples" / "secure_boot.py", "build", "pk"]
        subprocess.run(command, cwd=folder, check=True)
        report = json.loads(Path(folder, "build/boot/report.json").read_text())
    return {
        "cycles": outcome.cycles,
        **{key: report[key] for key in ("fmax", "utilization")},
    }


def verifier(reuse: bool) -> str:
    found = kept("xmss-verifier", measure_verifier, reuse)
    used = (found["utilization"][f"ICESTORM_{kind}"] for kind in ("LC", "RAM"))
    [clock] = found["fmax"].values()
    row = [f"{each['used']:,} of {each['available']:,}" for each in used]
    row += [f"{clock['achieved']:.1f}", found["cycles"]]
    header = ["The example's logic cells", "Block RAMs", "Meets, MHz", "The core's cycles"]
    return tables.table(header, [row], labels=0)


if __name__ == "__main__":
    reused = options_of(__doc__).reuse
    tables.rewrite(PAGE, {table.__name__: table(reused) for table in (cycles, verifier)})
