"""The process that runs a target, adds the engine, and has LiteX write the project.

It is given a file that holds a `Job`, and leaves in it a `Project`, a `BuildError`, or None if the
target only printed its help. All that LiteX prints goes to the job's log.
"""

import logging
import os
import pickle
import re
import shlex
import subprocess
import sys
import traceback
from pathlib import Path
from typing import Any

from litex.build.dfu import DFUProg
from litex.build.openfpgaloader import OpenFPGALoader
from litex.build.yosys_nextpnr_toolchain import YosysNextPNRToolchain
from litex.soc.integration.soc import SoCError

from litepqc.cores.errors import BuildError
from litepqc.soc.engine import LOGGER, add_engine, engines_of
from litepqc.soc.fpga.ecp5 import without_zeroed_rams
from litepqc.soc.fpga.pad_registers import use_pad_registers
from litepqc.soc.own_soc import ENGINE_DOMAIN
from litepqc.soc.peripherals.noise import has_rings
from litepqc.soc.targets import bridges, clocks, ethernet, fitting
from litepqc.soc.targets.capture import capture
from litepqc.soc.targets.job import LOG, Job, Project
from litepqc.soc.targets.scripts import ADVICE, script_of
from litepqc.soc.toolchain import bios
from litepqc.soc.toolchain.failures import lack_of_memory

_PORTS = {"jtag_uart": "jtag", "usb_acm": "/dev/ttyACM0"}
_LOADERS = {"gsd_orangecrab": "orangeCrab", "digilent_arty": "arty"}
"""openFPGALoader's names for boards whose targets use other programs."""
_DFU = "Loading goes through the board's DFU bootloader, and replaces the design in its flash."
_TO_BOOTLOADER = {"gsd_orangecrab": "hold the button while you plug the board in"}


class _Messages(logging.Handler):
    """Keeps the text of what is logged at `level` or above."""

    def __init__(self, logger: logging.Logger, level: int) -> None:
        super().__init__(level)
        self.lines: list[str] = []
        logger.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(re.sub(r"\x1b\[[\d;]*m", "", record.getMessage()))


def generate(job: Job) -> Project:
    captured, notes = capture(job), _Messages(LOGGER, logging.INFO).lines
    builder, soc = captured.builder, captured.builder.soc
    fitting.check(soc, captured.uart, job, notes)
    phy = job.ip and ethernet.phy_of(captured)
    bridges.check(soc, notes, allowed=job.allow_bridge)
    bios.check_picolibc()
    builds, noise = fitting.choose(soc, job, notes), has_rings(soc.platform.device)
    has_firmware = fitting.suits_firmware(soc)
    if not noise:
        remedy = "use the console's `entropy`" if has_firmware else "define your own `randombytes`"
        notes.append(f"There is no noise source for this chip: {remedy}.")
    clock = clocks.add_engine_clock(soc, job, notes)
    domain, hz = (ENGINE_DOMAIN, clock.in_sources) if clock else ("sys", None)
    try:
        for build in builds:
            add_engine(soc, build, clock_domain=domain, clock_hz=hz, noise=noise)
    except ValueError as error:
        raise BuildError(f"it has too little memory: {error}") from None
    if job.ip and phy:
        ethernet.add(soc, phy, job.ip)

    script = _write(builder, captured.arguments, job.seed)
    bitstream = Path(builder.get_bitstream_filename(mode="sram"))
    return Project(
        soc.platform.device,
        builds,
        has_firmware,
        int(soc.sys_clk_freq),
        clock,
        _PORTS.get(str(captured.uart), "/dev/ttyUSB1"),
        captured.baudrate,
        script,
        bitstream,
        _loader(job, soc.platform, bitstream),
        _loader_note(soc.platform),
        notes,
    )


def _write(builder: Any, arguments: dict[str, Any], seed: int) -> Path:  # noqa: ANN401
    """Compiles the BIOS and writes the project, with a copy of each source. Returns its script."""
    platform, folder = builder.soc.platform, Path(builder.gateware_dir)
    toolchain, scripts = platform.toolchain, list[str]()
    write_script = toolchain.build_script
    toolchain.build_script = lambda: scripts.append(write_script())
    if isinstance(toolchain, YosysNextPNRToolchain):  # The ring oscillators are loops.
        arguments |= {"nowidelut": True, "ignoreloops": True, "seed": seed}
    use_pad_registers(platform)
    platform.output_dir = builder.output_dir
    builder.soc.finalize()  # The CPU names its sources only now.
    platform.sources[:] = [(*source[:3], True) for source in platform.sources]
    builder.build(**arguments | {"run": False})
    for engine in engines_of(builder.soc):
        source = folder / f"{engine.scheme.module}.v"
        source.write_text(without_zeroed_rams(source.read_text()))
    return folder / (scripts[0] or "")


def _loader(job: Job, platform: Any, bitstream: Path) -> list[str]:  # noqa: ANN401
    """openFPGALoader if it knows the board, or else the target's own `--load`."""
    if platform.name in _LOADERS:
        return ["openFPGALoader", "--board", _LOADERS[platform.name], str(bitstream)]
    if (programmer := _programmer(platform)) is None:
        return []
    if isinstance(programmer, OpenFPGALoader):
        return [*programmer.cmd, str(bitstream)]
    own = [*job.options, "--output-dir", str(job.folder), "--load"]
    return [sys.executable, str(script_of(job.target)), *own]


def _loader_note(platform: Any) -> str:  # noqa: ANN401
    if not isinstance(_programmer(platform), DFUProg):
        return ""
    return f"{_DFU} First {_TO_BOOTLOADER.get(platform.name, 'start that bootloader')}."


def _programmer(platform: Any) -> object:  # noqa: ANN401
    try:
        return platform.create_programmer()
    except (NotImplementedError, OSError, TypeError):  # The last, if it must be told a cable.
        return None


def _outcome(job: Job) -> Project | BuildError | None:
    errors, stderr = _Messages(logging.getLogger(), logging.ERROR).lines, sys.stderr
    try:
        return generate(job)
    except BuildError as error:
        return error
    except SystemExit as ending:
        stderr.flush()
        last_line = (job.folder / LOG).read_text(errors="replace").strip().rpartition("\n")[2]
        reason = ending.code if isinstance(ending.code, str) else last_line.split("error: ")[-1]
        return BuildError(reason) if ending.code else None
    except ModuleNotFoundError as error:
        return BuildError(f"it needs the Python package {error.name}. If it is LiteX's, {ADVICE}")
    except Exception as error:  # A target is any program.
        traceback.print_exc(file=stderr)
        stderr.flush()
        return BuildError(_reason(error, errors, job.folder / LOG))


def _reason(error: Exception, logged: list[str], log: Path) -> str:
    what = "its BIOS's compiler" if isinstance(error, subprocess.CalledProcessError) else "Python"
    if message := lack_of_memory(what, log.read_text(errors="replace")):
        reason = message
    elif isinstance(error, ImportError) and (source := re.search(r"git\+\S+", str(error))):
        pip = shlex.join([sys.executable, "-m", "pip", "install", source[0]])
        return f"it needs {str(error).split()[0]}. Install that with: {pip}"
    elif isinstance(error, SoCError) and logged:
        reason = logged[0].partition("\n")[0]
        if "UART not supported" in reason:
            return fitting.NO_SERIAL_PORT
    elif isinstance(error, subprocess.CalledProcessError):
        reason = "its BIOS" if error.cmd[:1] == ["make"] else f"the command {error.cmd}"
        reason += " failed"
    else:
        reason = f"{type(error).__name__}: {error}"
    return f"{reason.rstrip('.')}. There is more in {log}"


def main(exchange: Path) -> None:
    job: Job = pickle.loads(exchange.read_bytes())
    with (job.folder / LOG).open("w") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    logging.basicConfig(level=logging.INFO)
    exchange.write_bytes(pickle.dumps(_outcome(job)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
