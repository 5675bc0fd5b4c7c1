"""A Migen module as Verilog that any simulator runs, and that every Python writes alike."""

from collections import deque
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Any

from litex.build.sim import SimPlatform
from litex.gen.fhdl import verilog
from migen import Module, Record, Signal
from migen.fhdl.structure import DUID
from migen.fhdl.tools import list_signals, list_special_ios, list_targets

from litepqc.soc.export.ports import Port
from litepqc.soc.migen_ports import Ports
from litepqc.soc.toolchain.firmware import without_comments
from litepqc.soc.toolchain.litex_versions import simulation_options

_WAKER = """\
// In SystemVerilog a declaration's value wakes no block, so they all wait for this too.
reg waker; /* verilator lint_off INITIALDLY */ initial waker <= 0;
"""


def convert(top: Module, name: str, pins: Mapping[str, Any]) -> tuple[str, list[Port]]:
    """The module `name`, with a port for each of `pins`, and those ports."""
    fragment: Any = top.get_fragment()
    # Migen would take the names from Python's bytecode, which differs from version to version.
    inner = list_signals(fragment) | list_special_ios(fragment, ins=True, outs=True, inouts=True)
    names = {signal: f"n{k}" for k, signal in enumerate(sorted(inner, key=attrgetter("duid")))}
    names |= dict(_paths(top)) | {signal: pin for pin, signal in pins.items()}
    for signal, label in names.items():
        signal.name_override = label

    driven, platform = list_targets(fragment), SimPlatform("bus", [])
    output = verilog.convert(fragment, set(pins.values()), name, platform, **simulation_options())
    text = without_comments(output.main_source).replace("\n);\n", f"\n);\n{_WAKER}", 1)
    text = text.replace("always @(*) begin\n", "always @(*) begin\n    if (waker) begin end\n")
    return text, [Port(pin, len(signal), signal in driven) for pin, signal in pins.items()]


def _paths(top: Module) -> Iterator[tuple[Signal, str]]:
    """Each signal that attributes lead to from `top`, and the shortest way there as a name."""
    seen, queue = {id(top)}, deque[tuple[object, str]]([(top, "top")])
    while queue:
        holder, path = queue.popleft()
        members = holder.inputs | holder.outputs if isinstance(holder, Ports) else vars(holder)
        for name, member in members.items():
            if name.startswith("_") or id(member) in seen:
                continue
            seen.add(id(member))
            if isinstance(member, Signal):
                yield member, f"{path}_{name}"
            elif isinstance(member, Module | Record | Ports | DUID):
                queue.append((member, f"{path}_{name}"))
