"""Writes a simulation's waveform, and a GTKWave file that lays out its ports and states."""

import os
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.sim import Simulator
from vcd.gtkw import GTKWSave

_TOP = ["bench", "top"]
_STATE = re.compile(r"(fsm_)?state(\$\d+)?")
_ORDER = ("valid", "ready")


def layout_path(vcd: str | os.PathLike[str]) -> Path:
    return Path(vcd).with_suffix(".gtkw")


def name_ports(top: Module, core: object) -> None:
    """Uses the clock and a component's ports in the module above it, where they keep their names.

    Inside the component, Amaranth may give a port's name to that of one of its submodules instead.
    """
    top.d.sync += Signal(0, name="").eq(0)  # A core that has no register gets a clock too.
    if isinstance(core, wiring.Component):
        ports: list[Any] = [value for _, _, value in core.signature.flatten(core)]
        top.d.comb += Signal(name="").eq(Cat(ports).any())


@contextmanager
def recording(simulator: Simulator, vcd: str | os.PathLike[str]) -> Generator[None]:
    """A run that fails leaves its waveform too, since that is when it is needed most."""
    if Path(vcd).suffix.lower() in (".fst", ".gtkw"):
        raise ValueError(f"Amaranth's simulator writes VCD, so end the name {vcd} in .vcd")
    with Path(vcd).open("w") as file:
        try:
            with simulator.write_vcd(file):
                yield
        finally:
            file.flush()
            _write_layout(Path(vcd))


def _write_layout(vcd: Path) -> None:
    """The top module's clock and reset, each of its streams, and then every state machine."""
    groups: dict[str, list[str]] = {"clock": []}
    states: list[str] = []
    for scope, name, bits in _variables(vcd):
        trace = ".".join([*scope, name]) + bits
        port = re.split(r"__|\.", name.removeprefix("\\"))[0]
        if _STATE.fullmatch(name):
            states.append(trace)
        elif scope == _TOP and name in ("clk", "rst"):
            groups["clock"].append(trace)
        elif scope == _TOP and not name.endswith("]"):  # That is one plane of a vector.
            groups.setdefault(port, []).append(trace)

    with layout_path(vcd).open("w") as file:
        layout = GTKWSave(file)
        layout.dumpfile(vcd.name, abspath=False)
        layout.treeopen(".".join(_TOP))
        layout.zoom_markers(-26.0)  # About 100 cycles.
        for title, traces in (groups | {"states": states}).items():
            with layout.group(title):
                for trace in sorted(traces, key=lambda trace: not trace.endswith(_ORDER)):
                    layout.trace(trace)


def _variables(vcd: Path) -> Iterator[tuple[list[str], str, str]]:
    """The scope, the name and any range of bits of each variable, as GTKWave spells them."""
    scope: list[str] = []
    with vcd.open() as file:
        for line in takewhile(lambda line: not line.startswith("$enddefinitions"), file):
            match line.split():
                case ["$scope", _, name, "$end"]:
                    scope = [*scope, name]
                case ["$upscope", "$end"]:
                    scope = scope[:-1]
                case ["$var", _, width, _, name, "$end"]:
                    yield scope, name, f"[{int(width) - 1}:0]" if int(width) > 1 else ""
                case _:
                    pass
