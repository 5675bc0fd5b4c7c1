"""The slowest path to and from each pin, from the SDF file in which nextpnr lists every delay."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

REGISTER = "a register"
"""Stands for every end of a path that is not a pin."""

_SLOWEST = r"\(\S+:(\S+)\)"  # Of the least, the typical and the most picoseconds.
_WIRE = re.compile(rf"\(INTERCONNECT (\S+) (\S+) {_SLOWEST}")
_CELL = re.compile(r"\(INSTANCE (\S+)\)")
_ARC = re.compile(rf"\(IOPATH (\S+) (\S+) {_SLOWEST}")
_SETUP = re.compile(rf"\(SETUPHOLD \(posedge (\S+)\) \(\w+ \S+\) {_SLOWEST}")
_CLOCK_INPUT = re.compile(r".*/(\w*CLK\w*|WCK)")
_CONSTANTS = ("$PACKER_GND", "$PACKER_VCC")
_ADDED_PAD = "$tr_io"  # What follows a pin's name, if nextpnr gives it its pad.
_PAD_TYPE = re.compile(r"TRELLIS_IO|\w*(I|O|T)BUF")


def slowest_paths(sdf: Path, netlist: Path) -> dict[tuple[str, str], float]:
    """Nanoseconds, by the path's start and end. Each is the name of a pin, or `REGISTER`.

    Clocks, constants and loops such as the ring oscillators are left out.
    """
    pins, sources = _pins(netlist), defaultdict[str, dict[str, float]](dict)
    for source, sink, picoseconds in _steps(sdf):
        if not _CLOCK_INPUT.fullmatch(sink) and not source.startswith(_CONSTANTS):
            sources[sink][source] = float(picoseconds) / 1000

    def named(port: str) -> str:
        cell = port.rpartition("/")[0]
        pin = cell.removesuffix(_ADDED_PAD)
        return pin if pin != cell else pins.get(cell, REGISTER)

    arrivals: dict[str, dict[str, float]] = {}
    for port in _in_order(sources):
        arrivals[port] = times = {} if port in sources else {named(port): 0.0}
        for source, delay in sources.get(port, {}).items():
            for start, time in arrivals[source].items():
                times[start] = max(times.get(start, 0), time + delay)

    paths: dict[tuple[str, str], float] = {}
    for port in arrivals.keys() - {source for each in sources.values() for source in each}:
        for start, time in arrivals[port].items():
            paths[start, named(port)] = max(paths.get((start, named(port)), 0), time)
    return paths


def _steps(sdf: Path) -> Iterator[tuple[str, str, str]]:
    """Each wire, way through a cell and setup time: its ends, as CELL/PORT, and its delay."""
    cell = ""
    with sdf.open(errors="replace") as lines:
        for line in (line.strip().replace("\\", "") for line in lines):
            if found := _WIRE.match(line):
                yield found[1], found[2], found[3]
            elif found := _CELL.match(line):
                cell = found[1]
            elif found := _ARC.match(line):
                yield f"{cell}/{found[1]}", f"{cell}/{found[2]}", found[3]
            elif found := _SETUP.match(line):
                yield f"{cell}/{found[1]}", f"{cell}/set up", found[2]


def _in_order(sources: dict[str, dict[str, float]]) -> Iterator[str]:
    """Each port after its sources, but none that a loop leads to."""
    order = TopologicalSorter(sources)
    with suppress(CycleError):
        order.prepare()
    while ready := order.get_ready():
        yield from ready
        order.done(*ready)


def _pins(netlist: Path) -> dict[str, str]:
    """Each pin's name by that of its pad's cell, for the pads in yosys's `netlist`."""
    modules = json.loads(netlist.read_bytes())["modules"].values()
    [top] = (module for module in modules if "top" in module["attributes"])
    names = {
        net: f"{name}[{k}]" if len(port["bits"]) > 1 else name
        for name, port in top["ports"].items()
        for k, net in enumerate(port["bits"])
        if isinstance(net, int)  # Or it is a constant.
    }
    return {
        name.replace("\\", ""): names[net]
        for name, cell in top["cells"].items()
        if _PAD_TYPE.fullmatch(cell["type"])
        for port in ("I", "O", "IO", "B")  # Of those that are a pin's net, the last is its own.
        for net in cell["connections"].get(port, [])
        if net in names
    }
