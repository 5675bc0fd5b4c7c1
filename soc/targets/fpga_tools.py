"""Runs the tools that LiteX's script for a project names."""

import shlex
import shutil

from litepqc.soc.fpga import ecp5, nextpnr, untimed
from litepqc.soc.targets.job import Project
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import Announce

_SURER = "A lower --sys-clk-freq, among the target's options, is the surer way"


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
    ours = ecp5.OPEN_TOOLS if nextpnr.CELLS.keys() & programs else ()
    return next((name for name in programs if name not in ours and not shutil.which(name)), None)


def run(project: Project, progress: Announce) -> nextpnr.Routing | None:
    """Makes the bitstream. A vendor's tools keep their own reports, and give None."""
    folder, steps = project.script.parent, _steps(project)
    if len(steps) != 3 or steps[1][0] not in nextpnr.CELLS:
        progress("Running the vendor's tools")
        tools.run(project.script.name, by_hand(project), folder)
        return None
    synthesis, placing, packing = ([*ecp5.tool_command(name), *rest] for name, *rest in steps)
    progress("Synthesizing")
    script = folder / synthesis[-1]
    script.write_text(script.read_text().replace(f"{folder}/", ""))  # For YoWASP.
    tools.run("yosys", [*synthesis[:-1], "-q", script.name], folder)
    progress("Placing and routing")
    routing = _route(project, steps[1][0], placing)
    progress("Packing the bitstream")
    draft = project.bitstream.with_stem("unfinished")
    packing = [draft.name if word == project.bitstream.name else word for word in packing]
    tools.run(steps[2][0], packing, folder)
    draft.replace(project.bitstream)
    return routing


def _steps(project: Project) -> list[list[str]]:
    if project.script.suffix != ".sh":
        return []
    lines = (shlex.split(line, comments=True) for line in project.script.read_text().splitlines())
    return [line for line in lines if line and line[0] not in ("set", "if", "then", "fi")]


def _route(project: Project, router: str, command: list[str]) -> nextpnr.Routing:
    folder, mhz = project.script.parent, project.clock_hz / 1e6
    command = [*command, "--sdf", untimed.SDF]
    if router == nextpnr.GOWIN:  # LiteX tells it nothing of the clocks.
        return nextpnr.route(router, [*command, "--freq", str(mhz)], folder, project.device, _SURER)
    routing = nextpnr.route(router, command, folder, project.device, _SURER)
    untimed.check_ecp5(folder / command[command.index("--json") + 1], mhz)
    return routing
