"""Lays out a design that takes most of an ECP5's block RAMs, by a `sketch` of the whole.

nextpnr finds such a design's RAMs no room beside their logic, so each gets the site that it has in
the sketch. A LUT that steers cells all over the sketch, such as a reset's, becomes one for each
neighbourhood, so that no signal goes to the middle of the chip and back. So does the register of
an engine's reset, which would otherwise lie at the chip's edge, with the system.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga.passes.floorplan import die_of
from litepqc.soc.fpga.passes.netlist import Cell, Netlist

_RAM = "DP16KD"
_AREAS = {"LUT4": 4, "CCU2C": 8, "TRELLIS_DPR16X4": 24, "TRELLIS_FF": 1}
"""A flip-flop mostly shares the place of a LUT."""
_RAM_OUTPUT_WEIGHT = 3  # It comes late in the cycle.
_MOST_PINS = 1_000  # A net with more says nothing of where they belong.
_FEW_PINS, _NEAR_TILES = 48, 40
"""A cell is not copied for so few pins, nor for any that lie so close, across and down together."""
_PAD = re.compile(r'LOCATE COMP "(\w+)(?:\[(\d+)\])?" SITE "([A-Z]+)(\d+)"')
_LETTERS = "ABCDEFGHJKLMNPRTUVWY"
_BALL_ROWS = [*_LETTERS, *(f"A{letter}" for letter in _LETTERS)]

_Places = Sequence[Sequence[float]]


class _Pin(NamedTuple):
    cell: int
    port: str
    bit: int


def arrange(netlist: Netlist) -> None:
    """Changes nothing if there are few RAMs, or if a RAM or a DSP has a site already."""
    die, top, cells = die_of(netlist.fpga), netlist.top, [*netlist.cells.values()]
    rams, sites = [k for k, cell in enumerate(cells) if cell["type"] == _RAM], die.every_ram
    if not len(sites) // 2 < len(rams) <= len(sites) or any(map(_is_planned, cells)):
        return
    if not find_spec("scipy"):
        raise BuildError("SciPy is missing: install litepqc with its `fpga` extra")
    from litepqc.soc.fpga.passes.sketch import Design, sketch  # SciPy is slow to import.

    pins, areas = _pins(cells), [_AREAS.get(cell["type"], 0) for cell in cells]
    nets = {net: [*dict.fromkeys(pin.cell for pin in on)] for net, on in pins.items()}
    pads: dict[int, tuple[int, int]] = {}
    for net, place in _pads(top, netlist.folder, netlist.fpga):
        if net in nets:
            pads[len(areas)] = place
            nets[net].append(len(areas))
            areas.append(0)
    nets = {net: on for net, on in nets.items() if 1 < len(on) <= _MOST_PINS}
    late = {net for k in rams for net in _outputs(cells[k])}
    weights = [_RAM_OUTPUT_WEIGHT if net in late else 1 for net in nets]
    whole = Design(areas, [*nets.values()], weights, rams, pads)
    places, chosen = sketch(whole, die.size, [*sites])

    names = [*sites.values()]
    for k, site in zip(rams, chosen, strict=True):
        cells[k]["attributes"]["BEL"] = names[site]
    _Copier(netlist, pins, places[: len(cells)].tolist()).copy_all()


def _is_planned(cell: Cell) -> bool:
    return cell["type"] in (_RAM, "MULT18X18D") and "BEL" in cell["attributes"]


def _outputs(cell: Cell) -> list[int]:
    ports = (port for port, way in cell["port_directions"].items() if way == "output")
    return [net for port in ports for net in cell["connections"][port]]


def _pins(cells: Sequence[Cell]) -> dict[int, list[_Pin]]:
    """Those of each net, but for clock inputs."""
    pins: dict[int, list[_Pin]] = defaultdict(list)
    for k, cell in enumerate(cells):
        for port, nets in cell["connections"].items():
            if "CLK" not in port and port != "WCK":
                for bit, net in enumerate(nets):
                    if isinstance(net, int):
                        pins[net].append(_Pin(k, port, bit))
    return pins


def _pads(top: Cell, folder: Path, fpga: str) -> Iterator[tuple[int, tuple[int, int]]]:
    """The net of each pad in the `folder`'s constraints, and the place of its ball on the die."""
    text = "".join(path.read_text() for path in sorted(folder.glob("*.lpf")))
    balls = [
        (top["ports"][port]["bits"][int(bit or 0)], int(number) - 1, _BALL_ROWS.index(letters))
        for port, bit, letters, number in _PAD.findall(text)
        if port in top["ports"]
    ]
    side = max((max(ball[1:]) for ball in balls), default=0) or 1
    width, height = die_of(fpga).size
    for net, x, y in balls:
        across = side - x if "MG" in fpga.upper() else x  # That package is a mirror image.
        yield net, (across * width // side, y * height // side)


class _Copier:
    """Gives each neighbourhood of a cell's loads a copy of its own."""

    def __init__(self, netlist: Netlist, pins: dict[int, list[_Pin]], places: _Places) -> None:
        self._named = netlist.cells
        self._cells, self._pins, self._places = [*self._named.values()], pins, [*places]
        named = {name: each["bits"] for name, each in netlist.top["netnames"].items()}
        resets = [bits for name, bits in named.items() if name.endswith("_engine.rst")]
        self._waiting = {
            k: name
            for k, (name, cell) in enumerate(self._named.items())
            if cell["type"] == "LUT4" or cell["connections"].get("Q") in resets
        }
        nets = (*pins, *(net for bits in named.values() for net in bits))
        self._last_net = max(net for net in nets if isinstance(net, int))

    def copy_all(self) -> None:
        for index in [*self._waiting]:
            self._copy(index)

    def _copy(self, index: int) -> None:
        """A LUT among its loads goes first, since its copies are loads too."""
        if (name := self._waiting.pop(index, None)) is None:
            return
        cell = self._cells[index]
        output = "Z" if cell["type"] == "LUT4" else "Q"
        pins = self._pins[cell["connections"][output][0]]
        if len(pins) <= _FEW_PINS:
            return
        for pin in [*pins]:
            self._copy(pin.cell)
        _, *others = self._neighbourhoods([pin for pin in pins if pin.cell != index])
        for k, loads in enumerate(others):
            self._last_net += 1
            for pin in loads:
                self._cells[pin.cell]["connections"][pin.port][pin.bit] = self._last_net
            inputs = {port: [*nets] for port, nets in cell["connections"].items() if port != output}
            for port, [net] in inputs.items():
                self._pins[net].append(_Pin(len(self._cells), port, 0))
            copy = cell | {"connections": inputs | {output: [self._last_net]}}
            self._named[f"{name}_copy{k}"] = copy
            self._cells.append(copy)
            self._places.append(self._places[loads[len(loads) // 2].cell])

    def _neighbourhoods(self, pins: list[_Pin]) -> list[list[_Pin]]:
        axes = [*zip(*(self._places[pin.cell] for pin in pins), strict=True)]
        spans = [max(axis) - min(axis) for axis in axes]
        if len(pins) <= _FEW_PINS or sum(spans) <= _NEAR_TILES:
            return [pins]
        longer = spans.index(max(spans))
        pins.sort(key=lambda pin: self._places[pin.cell][longer])
        half = len(pins) // 2
        return self._neighbourhoods(pins[:half]) + self._neighbourhoods(pins[half:])
