"""Amaranth components in Migen designs."""

import re
from collections.abc import Iterator
from typing import Any

from amaranth import Const, Value
from amaranth.back import verilog
from amaranth.lib import data, wiring
from migen import ClockSignal, Instance, Signal


def flatten(signature: wiring.Signature, interface: object) -> Iterator[tuple[str, Any, Value]]:
    """Each port by its Verilog name, less constants such as `ready` of an always-ready stream."""
    for path, member, value in signature.flatten(interface):
        if not isinstance(value, Const):
            yield "__".join(map(str, path)), member, Value.cast(value)


def to_verilog(component: "wiring.Component[Any]", module: str) -> str:
    """`component` as a Verilog module with the ports that `Ports` expects, and `clk`."""
    ports = [(name, value, None) for name, _, value in flatten(component.signature, component)]
    text = verilog.convert(component, name=module, ports=ports, emit_src=False)
    # A block that only assigns a constant has nothing to wake it in a simulator.
    text = re.sub(r"always @\*(\s+\S+ ?(\[[\d:]+\])? = \d+'h\w+;)", r"initial\1", text)
    # Amaranth calls element 4 of an array `\x[4]`, which yosys's ABC9 takes for bit 4 of `x`.
    return re.sub(r"\\\S+", lambda name: name[0].replace("[", "(").replace("]", ")"), text)


class Ports:
    """A Migen signal for each port of a component with `signature`.

    `ports["i.valid"]` is the port `i__valid`, and `ports["i.payload", "a"]` a field of a struct.
    The component's reset is `ports["rst"]`.
    """

    def __init__(self, signature: wiring.Signature) -> None:
        self.inputs = {"rst": Signal(name="rst")}
        self.outputs: dict[str, Signal] = {}
        self._shapes = {}
        for name, member, value in flatten(signature, signature.create()):
            side = self.inputs if member.flow == wiring.In else self.outputs
            side[name] = Signal(len(value), name=name)
            self._shapes[name] = member.shape

    def __getitem__(self, key: str | tuple[str, str]) -> Any:  # noqa: ANN401 - a signal or a slice
        if isinstance(key, str):
            return (self.inputs | self.outputs)[key.replace(".", "__")]
        port, name = key
        field = data.Layout.cast(self._shapes[port.replace(".", "__")])[name]
        return self[port][field.offset : field.offset + field.width]

    def instance(self, module: str) -> Instance:
        """The Verilog module `module` on these signals and the `sys` clock."""
        inputs = {f"i_{name}": signal for name, signal in self.inputs.items()}
        outputs = {f"o_{name}": signal for name, signal in self.outputs.items()}
        return Instance(module, name=module, i_clk=ClockSignal(), **inputs, **outputs)
