"""Self-checking testbenches, in Verilog-2005 but for `$fatal`. Each prints PASS or FAIL."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from litepqc.cores.scheme import FORM_OFFSET, SUPPLIED_OFFSET
from litepqc.cores.schemes import scheme_of
from litepqc.cores.sim.block import Trial
from litepqc.soc.export.ports import Port, instance
from litepqc.soc.export.script import Script
from litepqc.soc.toolchain.cache import package_folder

Files = dict[str, str]

_PATIENCE = 2**22
"""Cycles for which a block may move no word."""
_DRIVERS = {
    None: ("ports",),
    "wishbone": ("wishbone", "registers"),
    "axi": ("axi", "registers"),
    "axi4": ("axi", "registers"),
}
"""The parts of the engine's testbench that work its ports, for each bus."""


def _part(name: str) -> str:
    return (package_folder("litepqc.soc") / "export" / "verilog" / f"{name}.vh").read_text()


def _bench(module: str, ports: Sequence[Port], values: Mapping[str, int], *parts: str) -> str:
    constants = "".join(f"  localparam {name} = {value};\n" for name, value in values.items())
    body = "\n".join([constants, instance(module, ports), _part("common"), *parts])
    return f"`timescale 1ns / 1ps\n\nmodule {module}_tb;\n{body}endmodule\n"


def _hex(words: Iterable[int]) -> str:
    return "".join(f"{word:x}\n" for word in words)


def for_block(module: str, ports: Sequence[Port], trial: Trial) -> Files:
    """It offers all of the trial's steps at once, and checks only its streams."""
    files: Files = {}
    parts, inputs = [], {name: words for name, words in trial.words.items() if words}
    outputs = {name: trial.answers[name] for name, count in trial.counts.items() if count}
    for name in (*inputs, *outputs):
        port = trial.ports[name]
        words = inputs.get(name) or [mask << port.width | word for word, mask in outputs[name]]
        values = {"ready": "1" if port.ready is None else f"{name}__ready", "count": len(words)}
        part = _part("source" if port.is_input else "sink")
        parts.append(part.format(port=name, width=port.width, top=module, **values))
        files[f"{module}_{name}.hex"] = _hex(words)
    ended = " && ".join(f"{name}_moved == {len(words)}" for name, words in outputs.items())
    parts.append(f"  always @(posedge clk) if ({ended}) pass;\n")
    drops = any(trial.ports[name].ready is None for name in inputs)  # If its output waits.
    values = {"PATIENCE": _PATIENCE, "STEADY": int(drops)}
    return {f"{module}_tb.v": _bench(module, ports, values, *parts), **files}


def for_engine(
    module: str,
    ports: Sequence[Port],
    script: Script[Any, Any],
    bus: str | None,
    registers: Mapping[str, int],
) -> Files:
    scheme, window = scheme_of(script.params), script.memory.window
    command = scheme.contract(script.memory).command
    steps = "".join(f"    {line}\n" for line in script.lines())
    values = {
        "PATIENCE": min(script.patience(), 2**30),
        **script.values,
        "STEADY": 0,
        "WORD_BYTES": window.word_bytes,
        "RAM_BYTES": script.end,
        "ADDRESS_BITS": window.address_width,
        "BASE": 0x4000_0000 if bus else 0,
        "COMMAND_BITS": command["public_key"].offset,
        "FORM": scheme.form_of(script.params) << FORM_OFFSET,
        "SUPPLIED": 1 << (SUPPLIED_OFFSET if bus else command["supplied"].offset),
        **{operation.name: operation.value for operation in scheme.operation_type},
        **{f"CSR_{name.upper()}": offset for name, offset in registers.items()},
    }
    start = f'  initial begin\n    start;\n    $readmemh("{module}.hex", ram);\n'
    parts = ("memory", *script.parts, *_DRIVERS[bus])
    bench = _bench(module, ports, values, *map(_part, parts), f"{start}{steps}    pass;\n  end\n")
    return {f"{module}_tb.v": bench, f"{module}.hex": script.image}
