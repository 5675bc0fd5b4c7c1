"""build --target: the engine in a target of litex-boards."""

from __future__ import annotations

import re
import shlex
import sys
import time
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from litepqc.sw.host.cli import engines, loading
from litepqc.sw.host.cli.options import flag, unless
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.errors import InputError

if TYPE_CHECKING:
    from litepqc.soc.fpga.nextpnr import Routing
    from litepqc.soc.targets.job import Job, Project

_OURS = re.compile(r"--(load|flash|csr-(csv|json)|no-compile.*|\w+-dir)(=.*)?")
"""Options of a target that would have no effect."""


def target_options(parser: ArgumentParser) -> None:
    flag("--allow-bridge", "build a --target even if its bridge can read the keys")(parser)
    purpose = "after --, the target's own options, which `-- --help` lists"
    parser.add_argument("target_options", metavar="OPTION", nargs="*", help=purpose)
    unless(_misuse)(parser)


def _misuse(options: Namespace) -> str | None:
    if options.target is None and options.allow_bridge:
        return "--allow-bridge needs a --target"
    if options.target is None:
        return "only a --target takes options after --" if options.target_options else None
    if options.sdram or options.baud:
        return "--sdram and --baud need a --board; a target's own options go after --"
    if ours := next(filter(_OURS.fullmatch, options.target_options), None):
        return f"the target cannot be given {ours}: see --output, --generate-only and --load"
    return None


def build_target(options: Namespace) -> None:
    from litepqc.soc.fpga.bitstream import workplace
    from litepqc.soc.targets import build, fpga_tools
    from litepqc.soc.targets.job import LOG
    from litepqc.sw.host.progress import Progress

    started, job = time.monotonic(), _job(options)
    with Progress() as progress, workplace(job.folder):
        project = build.generate(job, progress)
        progress.clear()
        if project is None:
            return print((job.folder / LOG).read_text(errors="replace"), end="")
        for note in project.notes:
            print(f"litepqc: {note}", file=sys.stderr)
        missing, routed = fpga_tools.missing_tool(project), None
        if built := not options.generate_only and not missing:
            if options.load:
                _check_loader(project)
            progress.preface = f"Building in {job.folder}. That can take over an hour."
            with loading.earlier_bitstream_noted(project.bitstream):
                routed = fpga_tools.run(project, progress)
        build.publish(job.folder)

    _report(options, job, project, routed, built, missing, time.monotonic() - started)
    if not built:
        loading.note_earlier_bitstream(project.bitstream)
    if options.load and not built:
        raise InputError(f"there is nothing to load, since {missing} is not installed")
    if options.load:
        loading.run_loader(shlex.join(project.loader), "the bitstream is built, but this failed")


def _job(options: Namespace) -> Job:
    from litepqc.soc.targets.build import check_folder
    from litepqc.soc.targets.job import Job
    from litepqc.soc.targets.scripts import script_of

    script, requests = script_of(options.target), engines.requests(options)
    sets = "-".join(request.params.name for request in requests)
    usual = re.sub(r"[^\w-]+", "-", f"{script.stem}-{sets}".replace("=", ""))
    output = Path(options.output or f"build/{usual}")
    check_folder(output)
    own, seed = tuple(options.target_options), options.placer_seed
    return Job(options.target, own, requests, output.resolve(), seed, options.allow_bridge)


def _check_loader(project: Project) -> None:
    if not project.loader:
        raise InputError("--load cannot work, since the target names no programmer")
    loading.require_loader("--load", project.loader[0])
    if project.loader_note:
        print(f"litepqc: {project.loader_note}", file=sys.stderr)


def _report(
    options: Namespace,
    job: Job,
    project: Project,
    routed: Routing | None,
    built: bool,
    missing: str | None,
    seconds: float,
) -> None:
    from litepqc.soc.targets.build import KERNEL
    from litepqc.soc.targets.fpga_tools import by_hand

    kernel, gateware = job.folder / KERNEL, project.script.parent
    terminal = loading.terminal_command(project.baudrate, project.port, "--kernel", str(kernel))
    commands = {"load": shlex.join(project.loader), "terminal": terminal}
    title = engines.title(project.builds, job.target)
    lines = [f"{title}, built in {seconds:.0f} s" if built else f"{title}, not synthesized"]
    lines.append(f"  clock       {project.clock_hz / 1e6:g} MHz")
    figures: dict[str, object] = {"bitstream": str(project.bitstream) if built else None}
    if routed:
        mhz = routed.reaches(project.clock_hz / 1e6)
        lines[-1] += f"; it meets timing up to {mhz:.1f} MHz"
        lines += [f"  LUTs        {routed.size.luts:,}", f"  block RAMs  {routed.size.block_rams}"]
        figures |= asdict(routed.size) | {"mhz": mhz}
    elif built:
        lines.append(f"  The tools' reports in {gateware} say whether it meets timing.")
    else:
        script = by_hand(project)
        commands["build"] = f"cd {gateware} && {shlex.join(script)}" if script else ""
        reason = f"{missing} is not installed. With it" if missing else "With the FPGA tools"
        lines += ["", f"{reason}, build the project:", f"  {commands['build'] or gateware}"]
    lines += ["", "To load the bitstream, and then the firmware:"]
    lines += [f"  {commands['load'] or f'(your programmer) {project.bitstream}'}", f"  {terminal}"]
    if project.loader_note:
        lines.append(project.loader_note)
        commands["load_note"] = project.loader_note

    names = engines.names(project.builds)
    names |= {"target": job.target, "fpga": project.device, "baud": project.baudrate}
    files = {"kernel": str(kernel), "csr_csv": str(job.folder / "csr.csv")}
    timing = {"clock_hz": project.clock_hz, "seconds": seconds}
    report(options, "\n".join(lines), **names, **figures, **files, **timing, **commands)
