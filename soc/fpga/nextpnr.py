"""One run of nextpnr with one seed, for an ECP5 or a Gowin, and its report."""

import json
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import gowin
from litepqc.soc.fpga.boards import Size
from litepqc.soc.fpga.tool_logs import NextpnrLog
from litepqc.soc.toolchain import tools

LOG = "nextpnr.log"
ECP5, GOWIN = "nextpnr-ecp5", "nextpnr-himbaechel"
CELLS = {
    ECP5: ("TRELLIS_COMB", "TRELLIS_FF", "DP16KD", "MULT18X18D"),
    GOWIN: ("LUT4", "DFF", "BSRAM", "MULT18X18"),
}
"""Each router's names for the three parts of a `Size`, and for a DSP."""
PLACERS = {ECP5: (("--placer", "static"), ()), GOWIN: ((),)}
"""The options to try in turn. The static placer spreads the cells more evenly than the usual one,
but has no limit on its steps, and never ends if some block RAMs stay on top of one another."""

_OUTPUTS = ("--textcfg", "--write", "--report", "--sdf", "--log")
_USE = re.compile(r"(\w+): +(\d+)/ *(\d+) +\d+%")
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


@dataclass(frozen=True)
class Task:
    """`command` starts `router` in `folder`, with --json. For a Gowin it needs --freq and --sdf."""

    router: str
    command: Sequence[str]
    folder: Path
    fpga: str

    def option(self, name: str) -> str | None:
        return self.command[self.command.index(name) + 1] if name in self.command else None

    def with_option(self, name: str, value: object) -> "Task":
        at = self.command.index(name) if name in self.command else len(self.command)
        command = [*self.command[:at], name, str(value), *self.command[at + 2 :]]
        return Task(self.router, command, self.folder, self.fpga)

    def file(self, option: str) -> Path:
        return self.folder / self.command[self.command.index(option) + 1]


class TooLargeError(BuildError):
    """The design does not fit, whatever the seed."""


class Run:
    """It starts at once, and writes in `results`, which is the task's folder or one within that.

    Attributes:
        outputs: The files that it may write.
        seconds: For how long it has run.
    """

    def __init__(self, task: Task, seed: int, results: Path) -> None:
        task = task.with_option("--report", task.option("--report") or "report.json")
        task = task.with_option("--log", LOG).with_option("--seed", seed)
        names = {option: name for option in _OUTPUTS if (name := task.option(option))}
        for option, name in names.items():
            task = task.with_option(option, (results / name).relative_to(task.folder))
        results.mkdir(parents=True, exist_ok=True)
        self.seed, self.results, self.netlist = seed, results, task.file("--json")
        self.outputs, self.seconds = [results / name for name in names.values()], 0.0
        self._task, self._placers = task, iter(PLACERS[task.router])
        self._started = time.monotonic()
        self._start()

    def _start(self) -> None:
        task, self.log = self._task, NextpnrLog(self.results / LOG)
        command = [*task.command, "--quiet", *next(self._placers)]
        self._tool = tools.Running(f"Placing and routing for the {task.fpga}", command, task.folder)

    def stop(self) -> None:
        self._tool.stop()

    def ends_within(self, seconds: float) -> bool:
        """It must be asked every so often, which is when a placer that never settles gives way."""
        ended = self._tool.ends_within(seconds)
        self.seconds = time.monotonic() - self._started
        self.log.catch_up()
        if not ended and self.log.placer_steps >= _MOST_STEPS:
            self.stop()
            self._start()
        return ended

    def check(self) -> None:
        """Raises a `BuildError` if nextpnr has failed."""
        try:
            self._tool.output()
        except BuildError:
            _check_use(self.log.path.read_text(errors="replace"), self._task.fpga)
            raise

    def routing(self) -> Routing:
        """What it has made. It is a `BuildError` if that misses a clock."""
        task = self._task
        report = json.loads(task.file("--report").read_text())
        clocks = [Clock(round(c["constraint"], 2), c["achieved"]) for c in report["fmax"].values()]
        if task.router == GOWIN:
            mhz = float(task.option("--freq") or 0)
            clocks.append(Clock(mhz, gowin.time_design(self.netlist, self.results, mhz)))
        for clock in clocks:
            if clock.reaches < clock.asked:
                raise BuildError(
                    f"the design misses timing: it reaches {clock.reaches:.2f} MHz of "
                    f"{clock.asked:.5g}"
                )
        used = report["utilization"]
        *size, dsps = (used.get(cell, {"used": 0})["used"] for cell in CELLS[task.router])
        return Routing(Size(*size), dsps, clocks)


def _check_use(log: str, fpga: str) -> None:
    for cell, used, there in _USE.findall(log):
        if int(used) > int(there):
            raise TooLargeError(
                f"the design does not fit the {fpga}: it needs {int(used):,} {cell} of its "
                f"{int(there):,}. Choose a smaller --profile, or fewer --operations"
            ) from None
