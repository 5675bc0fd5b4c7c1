"""build --target: the engine in a target of litex-boards."""

import re
import shlex
import sys
import time
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from litepqc.soc.fpga.bitstream import workplace
from litepqc.soc.fpga.boards import USUAL_IP
from litepqc.soc.targets import build, fpga_tools
from litepqc.soc.targets.job import LOG, Job, Project
from litepqc.soc.targets.scripts import script_of
from litepqc.soc.toolchain.firmware import DRIVER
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
        build.publish(job.folder, project)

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
    output = Path(options.output or f"build/{usual}{'-ethernet' * options.ethernet}")
    build.check_folder(output)
    own, seed = tuple(options.target_options), placer_seeds.chosen(options)[0]
    ip = (options.ip or USUAL_IP) if options.ethernet else None
    choices = options.allow_bridge, options.clock, options.generate_only, ip
    return Job(options.target, own, requests, output.resolve(), seed, *choices)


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
    routed: fpga_tools.Routed | None,
    built: bool,
    missing: str | None,
    seconds: float,
) -> None:
    kernel = str(job.folder / build.KERNEL) if project.has_firmware else None
    boot, gateware = ["--kernel", kernel] if kernel else [], project.script.parent
    terminal = loading.terminal_command(project.baudrate, project.port, *boot)
    commands = {"load": shlex.join(project.loader), "terminal": terminal}
    title = engines.title(project.builds, job.target)
    lines = [f"{title}, built in {seconds:.0f} s" if built else f"{title}, not synthesized"]
    clock_hz = routed.clock_hz if routed else project.clock_hz
    mhz = routed.best.mhz if routed else None
    system_mhz = routed.best.routing.reaches(project.system_hz / 1e6) if routed else None
    lines.append(_clock_line("clock", clock_hz, mhz))
    if project.engine_clock:
        lines.append(_clock_line("system", project.system_hz, system_mhz))
    if job.ip:
        lines.append(f"  address     {job.ip}")
    figures: dict[str, object] = {"bitstream": str(project.bitstream) if built else None}
    if routed:
        best, size = routed.best, routed.best.routing.size
        lines += [f"  LUTs        {size.luts:,}", f"  block RAMs  {size.block_rams}"]
        lines.append(placer_seeds.line(best.seed, best.trials))
        figures |= asdict(size) | {"mhz": mhz, "system_mhz": system_mhz}
        figures["synthesis_reused"] = routed.synthesis.reused
        figures |= placer_seeds.fields(best.seed, best.trials)
    elif built:
        lines.append(f"  The tools' reports in {gateware} say whether it meets timing.")
    else:
        script = fpga_tools.by_hand(project)
        commands["build"] = f"cd {gateware} && {shlex.join(script)}" if script else ""
        reason = f"{missing} is not installed. With it" if missing else "With the FPGA tools"
        lines += ["", f"{reason}, build the project:", f"  {commands['build'] or gateware}"]
    lines += [
        "",
        f"To load the bitstream, and then {'the firmware' if kernel else 'see its BIOS'}:",
    ]
    lines += [f"  {commands['load'] or f'(your programmer) {project.bitstream}'}", f"  {terminal}"]
    if project.loader_note:
        lines.append(project.loader_note)
        commands["load_note"] = project.loader_note
    if not kernel:
        lines += ["", f"It has no firmware of ours. For your program, the C driver is in {DRIVER}"]

    names = engines.names(project.builds)
    names |= {"target": job.target, "fpga": project.device, "baud": project.baudrate}
    names |= {"ip": str(job.ip)} if job.ip else {}
    files = {"kernel": kernel, "csr_csv": str(job.folder / "csr.csv")}
    timing = {"clock_hz": clock_hz, "system_hz": project.system_hz, "seconds": seconds}
    report(options, "\n".join(lines), **names, **figures, **files, **timing, **commands)


def _clock_line(name: str, hz: int, most_mhz: float | None) -> str:
    met = f"; it meets timing up to {most_mhz:.1f} MHz" if most_mhz else ""
    return f"  {name:12}{hz / 1e6:g} MHz{met}"
