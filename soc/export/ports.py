"""A Verilog module's ports, for its description and its testbench."""

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth.lib import data, wiring

from litepqc.soc.bridge import flatten
from litepqc.soc.markdown import bit_range, markdown_table


@dataclass(frozen=True)
class Port:
    name: str
    width: int
    is_output: bool
    fields: str = ""


def ports_of(signature: wiring.Signature, array: str) -> list[Port]:
    """Those that `to_verilog` gives a component with `signature`. `array` describes an array."""
    return [Port("clk", 1, False), Port("rst", 1, False)] + [
        Port(name, len(value), member.flow == wiring.Out, _fields(member.shape, array))
        for name, member, value in flatten(signature, signature.create())
    ]


def _fields(shape: object, array: str) -> str:
    if isinstance(shape, data.StructLayout):
        places = ((name, field.offset, field.width) for name, field in shape if field.width)
        return ", ".join(f"`{name}` {bit_range(start, width)}" for name, start, width in places)
    if isinstance(shape, data.ArrayLayout):
        return array.format(length=shape.length)
    return ""


def table(ports: Sequence[Port]) -> str:
    rows = ((f"`{p.name}`", "out" if p.is_output else "in", p.width, p.fields) for p in ports)
    return markdown_table(("Port", "Direction", "Bits", "Fields"), rows)


def instance(module: str, ports: Sequence[Port]) -> str:
    """For a testbench: a net for each port, with inputs at zero, and the module on them."""
    nets = (
        f"  wire [{port.width - 1}:0] {port.name};\n"
        if port.is_output
        else f"  reg [{port.width - 1}:0] {port.name} = 0;\n"
        for port in ports
    )
    connections = ",\n".join(f"    .{port.name}({port.name})" for port in ports)
    return f"{''.join(nets)}\n  {module} dut(\n{connections}\n  );\n"
