"""Follows secrets through an engine's gates, flip-flops and RAMs, for all inputs and all time.

A cell's outputs are tainted if any of its inputs is. So a port that stays clean cannot depend on a
secret, in its value or in its timing.
"""

import json
from collections import defaultdict

from litepqc.soc.fpga.ecp5 import without_zeroed_rams
from litepqc.soc.toolchain.cache import cached
from tests.programs import yosys

SECRETS = ("memory__response__payload", "noise__payload")

_SCRIPT = (
    "read_verilog engine.v; hierarchy -auto-top; proc; flatten; memory_collect; "
    "opt_expr -keepdc; opt_clean; techmap; opt_expr -keepdc; opt_clean -purge; "
    "write_json gates.json"
)


def gates(verilog):
    def build(folder):
        (folder / "engine.v").write_text(without_zeroed_rams(verilog))
        yosys(_SCRIPT, folder)

    folder = cached("gates", [verilog, _SCRIPT], build)
    modules = json.loads((folder / "gates.json").read_text())["modules"].values()
    return next(module for module in modules if "top" in module["attributes"])


def tainted_outputs(verilog):
    """The bits of each output port that a secret can reach."""
    module, readers = gates(verilog), defaultdict(list)
    for name, cell in module["cells"].items():
        for port, bits in cell["connections"].items():
            inward = cell["port_directions"][port] == "input"
            for source, sink in ((bit, (name,)) if inward else ((name,), bit) for bit in bits):
                readers[source].append(sink)

    front = {bit for name in SECRETS for bit in module["ports"][name]["bits"]}
    tainted = set(front)
    while front := {sink for source in front for sink in readers[source]} - tainted:
        tainted |= front
    found = {
        name: [k for k, bit in enumerate(port["bits"]) if bit in tainted]
        for name, port in module["ports"].items()
        if port["direction"] == "output"
    }
    return {name: bits for name, bits in found.items() if bits}
