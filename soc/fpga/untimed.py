"""Bounds for the paths that nextpnr holds to no clock: those at pins, and between two clocks."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga.delays import REGISTER, slowest_paths

SDF = "delays.sdf"

SLOW_PIN_NS = 30
"""For LEDs, buttons and serial lines. It is under a tenth of a bit at our highest baud rate."""
SDRAM_SETUP_NS = 2
"""The longest of our boards' chips."""
IN_PAD_NS = 0.1
"""The way between an ECP5's pad and its own register, which no design can better."""
CROSSING_NS = 12.5
"""The least bound between two unrelated clocks of a target's own. It gives a fast one, such as
Ethernet's, resets and settings, which may well take longer than a cycle of that."""

_SDRAM_PIN = re.compile(r"sdram(?!.*(clk|clock))", re.I)


class Bounded(NamedTuple):
    start: str
    end: str
    ns: float
    most_ns: float


def check(paths: Iterable[Bounded]) -> None:
    """Raises a `BuildError` for the path that is furthest beyond its bound, if any is."""
    if late := [path for path in paths if path.ns > path.most_ns]:
        start, end, ns, most_ns = max(late, key=lambda path: path.ns - path.most_ns)
        raise BuildError(
            f"the design misses timing: the path from {start} to {end} takes {ns:.2f} ns, "
            f"and may take {most_ns:.2f} ns"
        )


def at_pins(paths: Mapping[tuple[str, str], float], sdram_edge_ns: float) -> Iterator[Bounded]:
    """The SDRAM's clock edge comes `sdram_edge_ns` after the one that launches its signals."""
    for ends, ns in paths.items():
        if any(map(_SDRAM_PIN.search, ends)):
            yield Bounded(*ends, ns, max(sdram_edge_ns - SDRAM_SETUP_NS, IN_PAD_NS))
        elif ends != (REGISTER, REGISTER):
            yield Bounded(*ends, ns, SLOW_PIN_NS)


def between_clocks(report: dict[str, Any], retuned: Mapping[float, float]) -> Iterator[Bounded]:
    """The slowest for each pair in nextpnr's `report`, which may take a cycle of the faster.

    That is all the time there is between a clock and its double. Between unrelated clocks it keeps
    the bits of a Gray code in order, and has data arrive before the flag that announces them.
    `retuned` has the true MHz of an engine's clock, by those that it was routed for.
    """
    asked = {net: round(clock["constraint"], 2) for net, clock in report["fmax"].items()}
    for path in report["critical_paths"]:
        nets = [path[end].split()[-1] for end in ("from", "to")]
        if "<async>" in nets or nets[0] == nets[1]:
            continue
        # A clock with no path of its own has no rate in the report, and is taken to be slow.
        rates = [asked.get(net, 1) for net in nets]
        slow, fast = sorted(retuned.get(mhz, mhz) for mhz in rates)
        strict = isclose(fast, 2 * slow, rel_tol=0.01) or any(mhz in retuned for mhz in rates)
        start, end = (f"the clock {net.removeprefix('$glbnet$')}" for net in nets)
        ns = sum(step["delay"] for step in path["path"])
        yield Bounded(start, end, ns, max(1000 / fast, 0 if strict else CROSSING_NS))


def check_ecp5(
    netlist: Path, results: Path, system_mhz: float, retuned: Mapping[float, float] = {}
) -> None:
    """Of the design that was routed from `netlist`, with `SDF` and report.json in `results`.

    The SDRAM's edge comes a quarter of the system's cycle after the launch at the earliest.
    """
    paths = slowest_paths(results / SDF, netlist)
    report = json.loads((results / "report.json").read_text())
    check([*at_pins(paths, 250 / system_mhz), *between_clocks(report, retuned)])
