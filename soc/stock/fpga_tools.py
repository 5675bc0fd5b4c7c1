"""Runs the tools that LiteX's script for a project names."""

import json
import re
import shlex
import shutil
from dataclasses import dataclass

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import ecp5, floorplan, placers, untimed
from litepqc.soc.fpga.boards import Size
from litepqc.soc.stock import gowin
from litepqc.soc.stock.job import Project
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import Announce

_CELLS = {
    "nextpnr-ecp5": (["TRELLIS_COMB"], ["TRELLIS_FF"], ["DP16KD"]),
    "nextpnr-himbaechel": (["LUT4"], ["DFF"], ["BSRAM"]),
}
"""The routers that we run ourselves, with their names for the three parts of a `Size`."""
_USE = re.compile(r"(\w+): +(\d+)/ *(\d+) +\d+%")


@dataclass(frozen=True)
class Routed:
    size: Size
    mhz: float
    """The highest system clock that it meets."""


def by_hand(project: Project) -> list[str]:
    """What builds the project in its folder, if that is known."""
    runner = {".sh": "bash", ".tcl": "gw_sh" if project.device.startswith("GW") else None}
    program = runner.get(project.script.suffix)
    return [program, project.script.name] if program else []


def missing_tool(project: Project) -> str | None:
    """The first that the project needs and that is not installed."""
    if project.script.suffix != ".sh":
        program = next(iter(by_hand(project)), "its vendor's toolchain")
        return None if shutil.which(program) else program
    programs = [step[0] for step in _steps(project)]
    if "source" in programs:  # The user has told LiteX where the tools are.
        return None
    ours = ecp5.OPEN_TOOLS if _CELLS.keys() & programs else ()
    return next((name for name in programs if name not in ours and not shutil.which(name)), None)


def run(project: Project, progress: Announce) -> Routed | None:
    """Makes the bitstream. A vendor's tools keep their own reports, and give None."""
    folder, steps = project.script.parent, _steps(project)
    if len(steps) != 3 or steps[1][0] not in _CELLS:
        progress("Running the vendor's tools")
        tools.run(project.script.name, by_hand(project), folder)
        return None
    synthesis, routing, packing = ([*ecp5.tool_command(name), *rest] for name, *rest in steps)
    progress("Synthesizing")
    script = folder / synthesis[-1]
    script.write_text(script.read_text().replace(f"{folder}/", ""))  # For YoWASP.
    tools.run("yosys", [*synthesis[:-1], "-q", script.name], folder)
    progress("Placing and routing")
    routed = _route(project, steps[1][0], routing)
    progress("Packing the bitstream")
    draft = project.bitstream.with_stem("unfinished")
    packing = [draft.name if word == project.bitstream.name else word for word in packing]
    tools.run(steps[2][0], packing, folder)
    draft.replace(project.bitstream)
    return routed


def _steps(project: Project) -> list[list[str]]:
    if project.script.suffix != ".sh":
        return []
    lines = (shlex.split(line, comments=True) for line in project.script.read_text().splitlines())
    return [line for line in lines if line and line[0] not in ("set", "if", "then", "fi")]


def _route(project: Project, router: str, command: list[str]) -> Routed:
    folder, wanted = project.script.parent, project.clock_hz / 1e6
    netlist = folder / command[command.index("--json") + 1]
    if for_ecp5 := router == "nextpnr-ecp5":
        report_file, options = "report.json", ["--report", "report.json"]
        floorplan.place(netlist, project.device)
    else:  # LiteX asks this one for a report, but tells it nothing of the clocks.
        report_file, options = command[command.index("--report") + 1], ["--freq", str(wanted)]
        gowin.widen_luts(netlist)
    what = f"Placing and routing for the {project.device}"
    try:
        placers.run(what, [*command, *options, "--sdf", untimed.SDF], folder, static=for_ecp5)
    except BuildError:
        _check_use((folder / placers.LOG).read_text(errors="replace"), project.device)
        raise

    report = json.loads((folder / report_file).read_text())
    clocks = [(clock["constraint"], clock["achieved"]) for clock in report["fmax"].values()]
    if not for_ecp5:
        clocks.append((wanted, gowin.time_design(netlist, wanted)))
    for asked, reaches in clocks:
        if reaches < asked:
            how = f"it reaches {reaches:.2f} MHz of {asked:.4g}"
            advice = "A lower --sys-clk-freq, among the target's options, is the surer way"
            raise BuildError(f"{ecp5.missed_timing(how, folder)}. {advice}")
    if for_ecp5:
        untimed.check_ecp5(netlist, wanted)
    used = report["utilization"]
    size = Size(*(sum(used[cell]["used"] for cell in cells) for cells in _CELLS[router]))
    return Routed(size, min(clocks, key=lambda clock: (round(abs(clock[0] - wanted)), clock[1]))[1])


def _check_use(log: str, device: str) -> None:
    for cell, used, there in _USE.findall(log):
        if int(used) > int(there):
            raise BuildError(
                f"the design does not fit the {device}: it needs {int(used):,} {cell} of its "
                f"{int(there):,}. Choose a smaller --profile, or fewer --operations"
            ) from None
