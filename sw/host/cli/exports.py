"""verilog and firmware: parts for a design of the user's own."""

import re
import shutil
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from litepqc.sw.host.cli.options import (
    FORCE,
    JSON,
    OPERATIONS,
    PARAMS,
    PROFILE_OR_FAST,
    command,
    option,
    writes,
)
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import File, Outputs

_NEEDS = {
    "MAIN_RAM_BASE": ("mem.h", "a main_ram"),
    "main_ram": ("regions.ld", "a main_ram"),
    "CSR_UART_BASE": ("csr.h", "a UART"),
    "CSR_TIMER0_BASE": ("csr.h", "a timer"),
    r"CONFIG_CPU_TYPE_VEXRISCV\b": ("soc.h", "the CPU vexriscv, which the firmware needs"),
}


@command(
    "write the engine or a block as Verilog, with a testbench",
    PARAMS,
    PROFILE_OR_FAST,
    option("--core", "NAME", "engine, or a block such as sorter", default="engine"),
    option(
        "--bus",
        None,
        "put the engine on it, and add a C driver",
        choices=["wishbone", "axi", "axi4"],
    ),
    OPERATIONS,
    option("--output", "DIR", "folder to write", required=True),
    FORCE,
    JSON,
)
def verilog(options: Namespace) -> None:
    from litepqc.cores.build import Build
    from litepqc.soc.export.package import export_block, export_engine
    from litepqc.sw.host.profiles import find_profile
    from litepqc.sw.host.progress import Progress
    from litepqc.sw.host.schemes import find_set

    params = find_set(options.params)
    profile = find_profile(options.profile, params)
    build = Build(params, profile, options.operations)
    folder = File("--output", options.output)
    if options.core != "engine" and (
        options.bus or set(build.operations) != set(build.scheme.default_operations)
    ):
        raise InputError("--bus and --operations are only for the engine")
    if not options.output or (folder.path.exists() and not folder.path.is_dir()):
        raise folder.error("is not a folder")

    with Progress() as progress:
        progress("Generating Verilog")
        if options.core == "engine":
            package = export_engine(build, options.bus)
        else:
            package = export_block(options.core, build)
    names = _write(folder, package.files, force=options.force)

    tops = dict.fromkeys(str(Path(options.output, Path(name).parts[0])) for name in package.files)
    text = "\n  ".join([f"{package.module} for {params.name}, profile {profile.name}:", *tops])
    fields = {"params": params.name, "profile": profile.name, "module": package.module}
    report(options, text, **fields, files=names)


def _write(folder: File, texts: dict[str, str], *, force: bool) -> list[str]:
    """Writes all of the files or none, and returns their names."""
    files = [File("--output", str(Path(folder.name, name))) for name in texts]
    with folder.blamed():
        folder.path.mkdir(parents=True, exist_ok=True)
    with ExitStack() as undo:
        for inner in {Path(file.name).parent for file in files}:
            place = File("--output", str(inner))
            if place.path.is_dir():
                continue
            if place.path.exists():
                raise place.error("is not a folder")
            with place.blamed():
                place.path.mkdir()
            undo.callback(shutil.rmtree, place.path, ignore_errors=True)
        Outputs(files, [], force=force).write(*(text.encode() for text in texts.values()))
        undo.pop_all()
    return [file.name for file in files]


@command(
    "build the firmware for litex_term --kernel",
    option("--soc", "DIR", "LiteX's build folder of a SoC with the engine", required=True),
    writes("--output", "image to write"),
    FORCE,
    JSON,
)
def firmware(options: Namespace) -> None:
    from litepqc.cores.schemes import SCHEMES
    from litepqc.soc.toolchain.firmware import build_firmware
    from litepqc.sw.host.progress import Progress

    soc, image = File("--soc", options.soc), File("--output", options.output)
    outputs, headers = Outputs([image], [], force=options.force), soc.path / "software" / "include"
    *most, last = (f"add_{name}" for name in SCHEMES)
    engine = "soc.h", f"the engine: call {', '.join(most)} or {last}"
    for name, (header, need) in {f"({'|'.join(SCHEMES).upper()})_NAME": engine, **_NEEDS}.items():
        path = headers / "generated" / header
        if not path.is_file():
            raise soc.error(f"is not LiteX's build folder: it lacks {path.relative_to(soc.path)}")
        with soc.blamed():
            if not re.search(name.encode(), path.read_bytes()):
                raise InputError(f"the SoC lacks {need}")

    with Progress() as progress:
        contents = (build_firmware(headers, progress, kernel=True) / "firmware.bin").read_bytes()
    outputs.write(contents)
    text = f"Made {image.name}, of {len(contents):,} bytes, for litex_term --kernel"
    report(options, text, image=image.name, bytes=len(contents))
