"""Amaranth components in Migen designs."""

from typing import Any

from amaranth.lib import data, wiring
from migen import ClockSignal, Instance, Signal

from litepqc.soc.bridge import flatten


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

    def instance(self, module: str, domain: str = "sys") -> Instance:
        """The Verilog module `module` on these signals and the clock of `domain`."""
        inputs = {f"i_{name}": signal for name, signal in self.inputs.items()}
        outputs = {f"o_{name}": signal for name, signal in self.outputs.items()}
        return Instance(module, name=module, i_clk=ClockSignal(domain), **inputs, **outputs)
