"""Runs the tools that LiteX's script for a project names."""

import shlex
import shutil
from collections.abc import Sequence
from typing import NamedTuple

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import ecp5, nextpnr, seeds, untimed, yosys
from litepqc.soc.fpga.tool_logs import PACKING, stage
from litepqc.soc.targets.job import Project
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.watcher import Watcher

_ADVICE = "If the system's clock is missed, lower --sys-clk-freq among the target's options"


class Routed(NamedTuple):
    synthesis: yosys.Synthesis
    best: seeds.Best
    clock_hz: int
    """The engines', in the bitstream."""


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


def run(project: Project, placer_seeds: Sequence[int], progress: Watcher) -> Routed | None:
    """Makes the bitstream. A vendor's tools keep their own reports, and give None."""
    folder, steps = project.script.parent, _steps(project)
    if len(steps) != 3 or steps[1][0] not in nextpnr.CELLS:
        if placer_seeds[1:]:
            raise BuildError("--seeds needs the open tools, for an ECP5 or a Gowin")
        progress("Running the vendor's tools")
        tools.run(project.script.name, by_hand(project), folder)
        return None
    (_, *synthesis), (router, *placing), (packer, *packing) = steps
    commands = {name: ecp5.tool_command(name) for name in (router, packer)}
    task = nextpnr.Task(router, [*commands[router], *placing], folder, project.device)
    script, netlist = folder / synthesis[-1], task.file("--json").name
    script.write_text(script.read_text().replace(f"{folder}/", ""))  # For YoWASP.
    synthesized = ecp5.run_script(script, f"{script.stem}.rpt", [netlist], progress)
    best, clock_hz = _route(task, project, placer_seeds, progress), project.clock_hz
    progress(stage(PACKING))
    if clock := project.engine_clock:
        clock_hz = clock.tuning.choose(best.mhz, clock.wanted)
        clock.tuning.set_clock(task.file("--textcfg"), clock_hz)
    draft = project.bitstream.with_stem("unfinished")
    packing = [draft.name if word == project.bitstream.name else word for word in packing]
    tools.run(packer, [*commands[packer], *packing], folder)
    draft.replace(project.bitstream)
    return Routed(synthesized, best, clock_hz)


def _steps(project: Project) -> list[list[str]]:
    if project.script.suffix != ".sh":
        return []
    lines = (shlex.split(line, comments=True) for line in project.script.read_text().splitlines())
    return [line for line in lines if line and line[0] not in ("set", "if", "then", "fi")]


def _route(
    task: nextpnr.Task, project: Project, placer_seeds: Sequence[int], progress: Watcher
) -> seeds.Best:
    mhz, own = project.system_hz / 1e6, project.engine_clock

    def by_system(run: nextpnr.Run, routing: nextpnr.Routing) -> float:
        if task.router == nextpnr.ECP5:
            untimed.check_ecp5(run.netlist, run.results, mhz)
        return routing.reaches(mhz)

    task = task.with_option("--sdf", untimed.SDF)
    if task.router == nextpnr.GOWIN:  # LiteX tells it nothing of the clocks.
        task = task.with_option("--freq", mhz)
    judge = ecp5.engine_judge(own.tuning, own.wanted, project.system_hz) if own else by_system
    return seeds.route(task, placer_seeds, judge, progress, _ADVICE)
