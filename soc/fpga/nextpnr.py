"""Places and routes a netlist, for an ECP5 or a Gowin, and reads nextpnr's report."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import floorplan, gowin
from litepqc.soc.fpga.boards import Size
from litepqc.soc.toolchain import tools

LOG = "nextpnr.log"
ECP5, GOWIN = "nextpnr-ecp5", "nextpnr-himbaechel"
CELLS = {
    ECP5: ("TRELLIS_COMB", "TRELLIS_FF", "DP16KD", "MULT18X18D"),
    GOWIN: ("LUT4", "DFF", "BSRAM", "MULT18X18"),
}
"""Each router's names for the three parts of a `Size`, and for a DSP."""

_USE = re.compile(r"(\w+): +(\d+)/ *(\d+) +\d+%")
_STEP = re.compile(rb"iter=(\d+) ")
_MOST_STEPS = 1_200
"""Of the static placer. That is about twice what our designs need."""


@dataclass(frozen=True)
class Clock:
    """One of a routed design. It was `asked` for, and `reaches`, so many MHz."""

    asked: float
    reaches: float


@dataclass(frozen=True)
class Routing:
    size: Size
    dsps: int
    clocks: list[Clock]

    def reaches(self, mhz: float) -> float:
        """The highest rate of the clock that was asked for at about `mhz`."""
        return min((round(abs(clock.asked - mhz)), clock.reaches) for clock in self.clocks)[1]


class _UnsettledError(Exception):
    pass


def route(
    router: str, command: Sequence[str], folder: Path, fpga: str, advice: str = ""
) -> Routing:
    """Runs `command`, which starts `router`, in `folder`. For a Gowin it needs --freq and --sdf.

    A design that does not fit is a `BuildError`. So is one that misses a clock, and the message
    then ends with `advice`.
    """
    command = [*command, *(() if "--report" in command else ("--report", "report.json"))]

    def option(name: str) -> str:
        return command[command.index(name) + 1]

    netlist = folder / option("--json")
    if router == ECP5:
        floorplan.place(netlist, fpga)
    else:
        gowin.widen_luts(netlist)
    try:
        _run(f"Placing and routing for the {fpga}", command, folder, static=router == ECP5)
    except BuildError:
        _check_use((folder / LOG).read_text(errors="replace"), fpga)
        raise

    report = json.loads((folder / option("--report")).read_text())
    clocks = [Clock(round(c["constraint"], 2), c["achieved"]) for c in report["fmax"].values()]
    if router == GOWIN:
        mhz = float(option("--freq"))
        clocks.append(Clock(mhz, gowin.time_design(netlist, mhz)))
    for clock in clocks:
        if clock.reaches < clock.asked:
            raise BuildError(
                f"the design misses timing: it reaches {clock.reaches:.2f} MHz of "
                f"{clock.asked:.5g}. Another --placer-seed may meet it. "
                f"The slowest paths are in {folder / LOG}{advice and '. '}{advice}"
            )
    *size, dsps = (report["utilization"].get(cell, {"used": 0})["used"] for cell in CELLS[router])
    return Routing(Size(*size), dsps, clocks)


def _run(what: str, command: Sequence[str], folder: Path, *, static: bool) -> None:
    """Tries the `static` placer first, which spreads the cells more evenly than the usual one.

    It has no limit on its steps, and never ends if some block RAMs stay on top of one another.
    The usual one then takes over.
    """
    command = [*command, "--quiet", "--log", LOG]
    with (folder / LOG).open("w+b", buffering=0) as log, suppress(_UnsettledError):

        def check() -> None:
            if any(int(step) >= _MOST_STEPS for step in _STEP.findall(log.read())):
                raise _UnsettledError

        if static:
            tools.run(what, [*command, "--placer", "static"], folder, check=check)
            return
    tools.run(what, command, folder)


def _check_use(log: str, fpga: str) -> None:
    for cell, used, there in _USE.findall(log):
        if int(used) > int(there):
            raise BuildError(
                f"the design does not fit the {fpga}: it needs {int(used):,} {cell} of its "
                f"{int(there):,}. Choose a smaller --profile, or fewer --operations"
            ) from None
