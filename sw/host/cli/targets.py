"""build --target: the engine in a target of litex-boards."""

import re
import shlex
import sys
import time
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from litepqc.soc.fpga.bitstream import workplace
from litepqc.soc.fpga.seeds import Best
from litepqc.soc.fpga.yosys import Synthesis
from litepqc.soc.targets import build, fpga_tools
from litepqc.soc.targets.job import LOG, Job, Project
from litepqc.soc.targets.scripts import script_of
from litepqc.sw.host.cli import engines, loading, placer_seeds
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.progress import Progress


def build_target(options: Namespace) -> None:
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
                routed = fpga_tools.run(project, placer_seeds.chosen(options), progress)
        build.publish(job.folder)

    _report(options, job, project, routed, built, missing, time.monotonic() - started)
    if not built:
        loading.note_earlier_bitstream(project.bitstream)
    if options.load and not built:
        raise InputError(f"there is nothing to load, since {missing} is not installed")
    if options.load:
        loading.run_loader(shlex.join(project.loader), "the bitstream is built, but this failed")


def _job(options: Namespace) -> Job:
    script, requests = script_of(options.target), engines.requests(options)
    sets = "-".join(request.params.name for request in requests)
    usual = re.sub(r"[^\w-]+", "-", f"{script.stem}-{sets}".replace("=", ""))
    output = Path(options.output or f"build/{usual}")
    build.check_folder(output)
    own, seed = tuple(options.target_options), placer_seeds.chosen(options)[0]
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
    routed: tuple[Synthesis, Best] | None,
    built: bool,
    missing: str | None,
    seconds: float,
) -> None:
    kernel, gateware = job.folder / build.KERNEL, project.script.parent
    terminal = loading.terminal_command(project.baudrate, project.port, "--kernel", str(kernel))
    commands = {"load": shlex.join(project.loader), "terminal": terminal}
    title = engines.title(project.builds, job.target)
    lines = [f"{title}, built in {seconds:.0f} s" if built else f"{title}, not synthesized"]
    lines.append(f"  clock       {project.clock_hz / 1e6:g} MHz")
    figures: dict[str, object] = {"bitstream": str(project.bitstream) if built else None}
    if routed:
        synthesis, best = routed
        size = best.routing.size
        lines[-1] += f"; it meets timing up to {best.mhz:.1f} MHz"
        lines += [f"  LUTs        {size.luts:,}", f"  block RAMs  {size.block_rams}"]
        lines.append(placer_seeds.line(best.seed, best.trials))
        figures |= asdict(size) | {"mhz": best.mhz, "synthesis_reused": synthesis.reused}
        figures |= placer_seeds.fields(best.seed, best.trials)
    elif built:
        lines.append(f"  The tools' reports in {gateware} say whether it meets timing.")
    else:
        script = fpga_tools.by_hand(project)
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
