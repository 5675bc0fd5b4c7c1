"""Builds sw/firmware for a SoC, with Zig's C compiler."""

import re
import struct
import sys
from pathlib import Path
from typing import Any

from litepqc.soc import tools
from litepqc.soc.cache import Progress, cached, package_folder

DRIVER = package_folder("litepqc.sw") / "firmware" / "driver"
"""The C driver's sources, for a program of one's own."""

_ZIG = (sys.executable, "-m", "ziglang")
_FLAGS = (
    *("-target", "riscv32-freestanding-none", "-mcpu=generic_rv32"),
    *("-Os", "-ffreestanding", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"),
    *("-Wall", "-Wextra"),
)


def write_headers(soc: Any, folder: Path) -> None:  # noqa: ANN401 - LiteX is slow to import
    """Describes the finalized `soc` in `folder`/generated, as LiteX's own builder would."""
    from litex.soc.integration import export

    regions = soc.bus.regions
    files = {
        "csr.h": export.get_csr_header(soc.csr_regions, soc.constants, regions["csr"].origin),
        "mem.h": export.get_mem_header(regions),
        "soc.h": export.get_soc_header(soc.constants),
        "regions.ld": export.get_linker_regions(regions),
    }
    (folder / "generated").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / "generated" / name).write_text(without_comments(text))


def without_comments(text: str) -> str:
    """What LiteX generates, less the comment lines, whose dates would defeat the cache."""
    return re.sub(r"(?m)^//.*\n", "", text)


def build_firmware(headers: Path, progress: Progress, *, kernel: bool = False) -> Path:
    """A cached folder with firmware.elf, firmware.bin, and its words in hex as rom.init.

    `headers` is a folder that `write_headers` or LiteX's builder has filled. A `kernel` is for the
    main_ram and the UART of a stock LiteX SoC.
    """
    source = package_folder("litepqc.sw") / "firmware"
    code, variables = ("main_ram", "main_ram") if kernel else ("rom", "sram")
    flags = [*_FLAGS, *["-DKERNEL"] * kernel]
    files = [path for top in (source, headers / "generated") for path in sorted(top.rglob("*.*"))]

    def build(folder: Path) -> None:
        progress("Compiling the firmware")
        regions = (headers / "generated" / "regions.ld").read_text()
        aliases = f'REGION_ALIAS("CODE", {code})\nREGION_ALIAS("VARIABLES", {variables})\n'
        (folder / "link.ld").write_text(regions + aliases + (source / "link.ld").read_text())
        units = [path for path in files if path.suffix in (".c", ".S")]
        includes = [f"-I{path}" for path in (source, headers)]
        caches = {
            "ZIG_GLOBAL_CACHE_DIR": str(folder.parent / "zig"),
            "ZIG_LOCAL_CACHE_DIR": str(folder.parent / "zig"),
        }
        for arguments in (
            ["cc", *flags, *includes, "-T", "link.ld", *units, "-o", "firmware.elf"],
            ["objcopy", "-O", "binary", "firmware.elf", "firmware.bin"],
        ):
            tools.run("The firmware's compiler", [*_ZIG, *arguments], folder, caches)
        image = (folder / "firmware.bin").read_bytes()
        words = struct.iter_unpack("<I", image + bytes(-len(image) % 4))
        (folder / "rom.init").write_text("".join(f"{word:08x}\n" for (word,) in words))

    return cached("firmware", [Path(__file__), kernel, *files], build)
