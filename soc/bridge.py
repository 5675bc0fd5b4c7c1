"""Amaranth components as Verilog that any simulator and synthesis tool takes."""

import re
from collections.abc import Iterator
from signal import SIGKILL
from typing import Any

from amaranth import Const, Value
from amaranth.back import verilog
from amaranth.lib import wiring

from litepqc.cores.errors import BuildError
from litepqc.soc.toolchain.failures import explain
from litepqc.soc.toolchain.variable_names import name_signals_as_python_3_11

name_signals_as_python_3_11()  # Before any core is made.


def flatten(signature: wiring.Signature, interface: object) -> Iterator[tuple[str, Any, Value]]:
    """Each port by its Verilog name, less constants such as `ready` of an always-ready stream."""
    for path, member, value in signature.flatten(interface):
        if not isinstance(value, Const):
            yield "__".join(map(str, path)), member, Value.cast(value)


def to_verilog(component: "wiring.Component[Any]", module: str) -> str:
    """`component` as a Verilog module with the ports that `flatten` names, `clk` and `rst`."""
    ports = [(name, value, None) for name, _, value in flatten(component.signature, component)]
    try:
        text = verilog.convert(component, name=module, ports=ports, emit_src=False)
    except verilog.YosysError as error:
        status = 1 if str(error) else -SIGKILL  # Amaranth keeps only what it printed.
        raise BuildError(explain("Amaranth's yosys", str(error), status)) from error
    # A block that only assigns a constant has nothing to wake it in a simulator.
    text = re.sub(r"always @\*(\s+\S+ ?(\[[\d:]+\])? = \d+'h\w+;)", r"initial\1", text)
    text = re.sub(r"(?ms)^module .*?^endmodule", lambda match: _woken(match[0]), text)
    # Amaranth calls element 4 of an array `\x[4]`, which yosys's ABC9 takes for bit 4 of `x`.
    return re.sub(r"\\\S+", lambda name: name[0].replace("[", "(").replace("]", ")"), text)


def _woken(module: str) -> str:
    """A module from yosys, with an event at time 0 for each of its `always @*` blocks.

    yosys has most of them read a register that it declares with a value. In SystemVerilog that
    value is there before any block listens, so a block would stay unknown until an input changed.
    A nonblocking assignment comes after they all listen, in either language.
    """
    if "always @*" not in module:
        return module
    declared = re.search(r"reg (\\\$auto\$verilog_backend\S+ ) = 0;", module)
    waker = declared[1] if declared else r"\$waker "
    late = f"reg {waker}; /* verilator lint_off INITIALDLY */ initial {waker} <= 0;"
    if declared:
        module = module.replace(declared[0], late)
    else:
        module = module.replace(");\n", f"); {late}\n", 1)
    return re.sub(  # Those that are a single assignment do not read it yet.
        r"always @\*(\n.*;)",
        lambda block: f"always @* begin if ({waker}) begin end{block[1]} end",
        module,
    )
