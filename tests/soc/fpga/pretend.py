"""Stand-ins for yosys, nextpnr and ecppack, which read and write the same files."""

import json
import os
import sys

from litepqc.soc.fpga import ecp5
from tests.soc.fpga import netlists

_START = """\
#!{python} -S
import json, os, sys, time
plan, words = json.loads({plan!r}), sys.argv[1:]
def option(name): return words[words.index(name) + 1]
def write(name, text):
    with open(name, "w") as file: file.write(text)
def note(name, *what):
    with open(name, "a") as file: print(*what, file=file)
if words == ["--version"]: sys.exit(print(plan["version"]))
"""
_YOSYS = """
note("yosys.runs", "ran")
sources = [name for name in sorted(os.listdir()) if name.endswith((".v", ".init"))]
write(option("-E"), "out: /share/own.v " + " ".join(name.replace(" ", "\\\\ ") for name in sources))
write("cells.json", json.dumps({"modules": {"litepqc": {"num_cells_by_type": plan["cells"]}}}))
write(option("-s").replace(".ys", ".json"), plan["netlist"])
exec(plan["then"])
"""
_NEXTPNR = """
seed, placer = option("--seed"), option("--placer") if "--placer" in words else "usual"
note("nextpnr.runs", seed, placer, os.getpid())
own = plan["seeds"].get(seed) or plan["seeds"]["other"]
write(option("--log"), own.get("log", "") if placer == "static" else "")
exec(own.get("first", ""))
write(option("--report"), json.dumps(own["report"]))
write(option("--sdf"), own["sdf"])
write(option("--textcfg"), f".comment seed {seed}\\n{plan['pll']}")
"""
_ECPPACK = """
[config] = (word for word in words if word.endswith(".config"))
write(words[-1], open(config).read())
"""


def routed(engine_mhz=70, sys_mhz=60, crossing=("sys2x", 5), wires=(), **more):
    """What one seed gives. nextpnr writes the text `log`, and then runs the Python `first`."""
    reached = {"sys": (50, sys_mhz), "sys2x": (100, 300), "engine": (40, engine_mhz)}
    clock, ns = crossing
    path = {"from": "posedge sys", "to": f"posedge {clock}", "path": [{"delay": ns / 2}] * 2}
    report = {
        "fmax": {k: {"constraint": a, "achieved": b} for k, (a, b) in reached.items()},
        "critical_paths": [path],
        "utilization": {cell: {"used": 7} for cell in ("TRELLIS_COMB", "TRELLIS_FF", "DP16KD")},
    }
    return {"report": report, "sdf": netlists.sdf(*wires), **more}


class Tools:
    """They are first on the PATH, and note each run in a file of the folder in which they work."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
        monkeypatch.setenv("AMARANTH_USE_YOSYS", "builtin")
        self.yosys()
        self.nextpnr()
        self._install("ecppack", _ECPPACK, version="")

    def yosys(self, cells=None, version="Yosys 1", then=""):
        plan = {"cells": cells or {}, "netlist": netlists.WITH_AN_S_BOX, "then": then}
        self._install("yosys", _YOSYS, version=version, **plan)

    def nextpnr(self, seeds=None, other=None, version="(Version 1)"):
        """`seeds` has what `routed` gives for each seed, and `other` is that of the rest."""
        seeds = (seeds or {}) | {"other": other or routed()}
        plan = {"seeds": seeds, "pll": netlists.ENGINE_PLL}
        self._install("nextpnr-ecp5", _NEXTPNR, version=version, **plan)

    def _install(self, tool, code, **plan):
        path = self.folder / tool
        path.write_text(_START.format(python=sys.executable, plan=json.dumps(plan)) + code)
        path.chmod(0o755)
        ecp5.version.cache_clear()


def runs(folder, tool):
    """The words that it has noted of each run."""
    path = folder / f"{tool}.runs"
    return [line.split() for line in path.read_text().splitlines()] if path.exists() else []
