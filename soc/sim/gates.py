"""A design as single-bit gates of two kinds, in the order in which copies.cpp evaluates them."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from litepqc.soc.fpga.ecp5 import tool_command
from litepqc.soc.sim.probes import for_yosys
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import Announce, cached

_SOURCE, _SUM, _CHOICE, _NEXT = range(4)
_GATES = {
    "$_NOT_": (_SUM, "A10"),
    "$_XOR_": (_SUM, "AB0"),
    "$_AND_": (_CHOICE, "A0B"),
    "$_OR_": (_CHOICE, "AB1"),
    "$_MUX_": (_CHOICE, "SAB"),
}
"""Each one's operands, which are its pins or constants. A choice's first chooses."""
_FLIP_FLOP = "$_DFF_P_"
_SCRIPT = """\
read_verilog design.v; hierarchy -top {top}; proc -norom; flatten -noscopeinfo
opt_clean; memory_collect; memory_map; setundef -zero; opt_expr; wreduce; opt_clean; techmap
setundef -zero -undriven; opt_expr -mux_bool; opt_merge; aigmap t:$_XNOR_; opt_clean -purge
write_json design.json"""


class Gates(NamedTuple):
    """The `nets`, each as its kind and three operands, and the numbers of some of them."""

    nets: list[list[int]]
    i: list[int]
    o: list[int]
    probes: list[int]


def gates_of(verilog: str, top: str, progress: Announce) -> Gates:
    """`verilog` has probes, and the vectors `i` and `o`."""
    text = for_yosys(verilog)

    def build(folder: Path) -> None:
        progress("Turning the core into gates")
        (source := folder / "design.v").write_text(text)
        script = _SCRIPT.format(top=top).replace("\n", "; ")
        tools.run("yosys", [*tool_command("yosys"), "-q", "-p", script], folder)
        module = json.loads((netlist := folder / "design.json").read_bytes())["modules"][top]
        (folder / "gates.json").write_text(json.dumps(_ordered(module)))
        for path in (source, netlist):
            path.unlink()

    folder = cached("gates", [text, Path(__file__)], build)
    return Gates(*json.loads((folder / "gates.json").read_bytes()))


def _ordered(module: Any) -> Gates:  # noqa: ANN401 - yosys's JSON
    made: dict[object, tuple[int, list[object]]] = {}
    moves: list[tuple[object, object]] = []
    for cell in module["cells"].values():
        pins = {name: bits[0] for name, bits in cell["connections"].items()}
        if cell["type"] == _FLIP_FLOP:
            moves.append((pins["D"], pins["Q"]))
        else:
            kind, operands = _GATES[cell["type"]]
            made[pins["Y"]] = kind, [pins.get(name, name) for name in operands]

    wires = module["netnames"].values()
    ones = {"1", *(bit for wire in wires for bit in _set_at_first(wire))}
    nets, numbers = list[list[int]](), dict[object, int]()

    def number(wanted: object) -> int:
        """Depth first, so that a gate lies near its operands."""
        path = [wanted]
        while wanted not in numbers:
            kind, operands = made.get(bit := path[-1], (_SOURCE, []))
            if missing := [each for each in operands if each not in numbers]:
                path.append(missing[0])
                continue
            numbers[path.pop()] = len(nets)
            nets.append([kind, *([numbers[each] for each in operands] or [bit in ones, 0, 0])])
        return numbers[wanted]

    def numbered(bits: Sequence[object]) -> list[int]:
        return [*map(number, bits)]

    for move in moves:
        nets.append([_NEXT, *numbered(move), 0])
    probes = numbered(
        [bit for wire in wires if "probe" in wire["attributes"] for bit in wire["bits"]]
    )
    i, o = (numbered(module["ports"][name]["bits"]) for name in "io")
    return Gates(nets, i, o, probes)


def _set_at_first(wire: Any) -> Iterator[object]:  # noqa: ANN401
    digits = reversed(wire["attributes"].get("init", ""))
    return (bit for bit, digit in zip(wire["bits"], digits, strict=False) if digit == "1")
