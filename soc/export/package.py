"""The files that make up an exported core: Verilog, description, testbench and software."""

import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from random import Random

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError, refusals
from litepqc.cores.scheme import AnyMemory
from litepqc.cores.sim.block import Trial
from litepqc.cores.sim.ports import Component, ports_of
from litepqc.soc.bridge import to_verilog
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.export import ports, software, testbenches
from litepqc.soc.export.buses import BusEngine
from litepqc.soc.export.register_tables import code_tables, register_table
from litepqc.soc.export.testbenches import Files
from litepqc.soc.markdown import markdown_table
from litepqc.soc.parts import needed_part
from litepqc.soc.sim.lab import lab_of

_WIDEST_BUS = 512
_ON_A_BUS = """\
The engine, with its registers on the slave `s_*` and its memory behind the master `m_*`.

Ports:
    irq: High while the end of a command is pending, if that event is enabled.
    base: The byte address of the engine's memory on the master, a multiple of 64. Tie it.
    noise_*: Bytes from a random source, for HARVEST. With none, tie `noise_failed` high."""


@dataclass(frozen=True)
class Package:
    """`files` by their paths. `module` is the top of the Verilog in `module`.v."""

    module: str
    files: Files


def export_block(name: str, build: Build) -> Package:
    entries = lab_of(build.params).exported
    if name not in entries:
        raise BuildError(f"there is no core {name!r}; there are {', '.join(['engine', *entries])}")
    module = f"{build.scheme.name}_{name}"

    def convert() -> tuple[Component, Trial, str]:
        block = entries[name].block(build.params, build.memory().profile)
        core = block.core()
        return core, Trial(block, ports_of(core), block.inputs(Random(0))), to_verilog(core, module)

    core, trial, verilog = refusals(build.profile, convert)
    pins = ports.ports_of(core.signature, needed_part(build.scheme, "export").SCRIPT.array)
    about = _describe(inspect.getdoc(core), pins)
    return _package(module, build, verilog, about, testbenches.for_block(module, pins, trial))


def export_engine(build: Build, bus: str | None = None) -> Package:
    scheme, memory = build.scheme, build.memory()
    if bus and (width := build.profile.port_width) > _WIDEST_BUS:
        raise BuildError(
            f"a bus takes a port_width of at most {_WIDEST_BUS}, not {width}; "
            "narrow it, or export the engine without a bus"
        )
    module, verilog = scheme.module, engine_verilog(memory).read_text()
    script = needed_part(scheme, "export").SCRIPT(build.params, memory)
    pins = ports.ports_of(scheme.contract(memory).signature, script.array)
    text, tables, registers = inspect.getdoc(scheme.engine), [code_tables(scheme)], dict[str, int]()
    for_a_cpu: Files = {}
    if bus:
        module, top, text = f"{scheme.name}_{bus}", BusEngine(build, bus), _ON_A_BUS
        wrapper, pins = top.convert(module)
        verilog, registers = wrapper + verilog, top.offsets
        tables.append(f"## Registers\n\n{register_table(scheme.name, top.registers)}")
        tables.append(software.describe(module, build))
        for_a_cpu = software.software(module, build, top)
    about = "\n".join([_describe(text, pins), _describe_memory(memory, script.sizes()), *tables])
    bench = testbenches.for_engine(module, pins, script, bus, registers)
    return Package(module, _package(module, build, verilog, about, bench).files | for_a_cpu)


def _describe(text: str | None, pins: Sequence[ports.Port]) -> str:
    return f"```text\n{text}\n```\n\n{ports.table(pins)}"


def _describe_memory(memory: AnyMemory, sizes: dict[str, int]) -> str:
    window, operations = memory.window, ", ".join(f"`{each.name}`" for each in memory.operations)
    rows = {"All that the engine addresses": window.total_bytes}
    if window.buffer_bytes < window.total_bytes:
        rows["Its start, for buffers. Let nothing else reach the rest."] = window.buffer_bytes
    rows |= {"What each buffer begins at a multiple of": window.alignment, **sizes}
    return f"It was built for {operations}.\n\n{markdown_table(('Memory', 'Bytes'), rows.items())}"


def _package(module: str, build: Build, verilog: str, about: str, bench: Files) -> Package:
    params, release = build.params, version("litepqc")
    title = f"{params.name}, profile {build.profile.name}, from litepqc {release}"
    header = f"// {module}: {title}\n// SPDX-License-Identifier: BSD-2-Clause\n"
    page = f"""\
# {module}

For {title}. All is on the rising edge of `clk`.
Hold `rst` high for 8 cycles. A word moves when its `valid` and `ready` are both high.

{about}
To run the testbench in this folder, which ends with PASS or FAIL:

```sh
iverilog -o bench {module}_tb.v {module}.v && vvp bench
```
"""
    data = "".join(
        f"      - {name}: {{file_type: user, copyto: {name}}}\n"
        for name in bench
        if name.endswith(".hex")
    )
    core = f"""\
CAPI=2:
name: litepqc:{re.sub(r"[=,]", "", params.name).replace("/", "-")}:{module}:{release}
description: "{title}"
filesets:
  rtl:
    file_type: verilogSource
    files: [{module}.v]
  bench:
    file_type: verilogSource
    files:
      - {module}_tb.v
{data}\
targets:
  default:
    filesets: [rtl]
    toplevel: {module}
  sim:
    default_tool: icarus
    filesets: [bench, rtl]
    toplevel: {module}_tb
"""
    files = {f"{module}.v": header + verilog, f"{module}.md": page, f"{module}.core": core}
    return Package(module, files | bench)
