"""Builds sw/firmware for a SoC, with Zig's C compiler."""

import re
import shutil
import struct
import sys
from functools import partial
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import Announce, cached, package_folder
from litepqc.soc.toolchain.tables import tables

DRIVER = package_folder("litepqc.sw") / "firmware" / "driver"
"""The C driver's sources, for a program of one's own."""
PHY_HEADER = "sdram_phy.h"

_ZIG = (sys.executable, "-m", "ziglang")
_ZIG_LIBRARY = package_folder("ziglang") / "lib"
_FLAGS = (
    *("-target", "riscv32-freestanding-none", "-mcpu=generic_rv32+relax"),
    *("-Os", "-ffreestanding", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"),
    *("-msave-restore", "-mllvm", "-inline-threshold=5"),  # A small board's ROM is full.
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


def write_tables(texts: dict[str, str], folder: Path) -> None:
    """Puts what `tables` has given where a compiler that searches `folder` finds it."""
    (folder / "tables").mkdir()
    for name, text in texts.items():
        (folder / "tables" / name).write_text(text)


def without_comments(text: str) -> str:
    """What LiteX generates, less the comment lines, whose dates would defeat the cache."""
    return re.sub(r"(?m)^//.*\n", "", text)


def build_firmware(headers: Path, progress: Announce, *, kernel: bool = False) -> Path:
    """A cached folder with firmware.elf, firmware.bin, and its words in hex as rom.init.

    `headers` is a folder that `write_headers` or LiteX's builder has filled. A `kernel` is for the
    main_ram and the UART of a stock LiteX SoC.
    """
    source = package_folder("litepqc.sw") / "firmware"
    code, variables = ("main_ram", "main_ram") if kernel else ("rom", "sram")
    flags = [*_FLAGS, *(["-DKERNEL"] if kernel else [])]
    files = [path for top in (source, headers / "generated") for path in sorted(top.rglob("*.*"))]
    if (headers / "generated" / PHY_HEADER).exists():
        files += sorted((_litex_software() / "liblitedram").glob("*.[ch]"))
    texts = tables(headers, source)

    def build(folder: Path) -> None:
        progress("Compiling the firmware")
        write_tables(texts, folder)
        regions = (headers / "generated" / "regions.ld").read_text()
        aliases = f'REGION_ALIAS("CODE", {code})\nREGION_ALIAS("VARIABLES", {variables})\n'
        (folder / "link.ld").write_text(
            regions + aliases + (source / "platform" / "link.ld").read_text()
        )
        # Zig takes five seconds to fill its own cache, and does not notice if that is damaged.
        compile_with = partial(_compile, source, headers, flags, folder)
        filled = cached("zig", [Path(__file__), metadata.version("ziglang")], compile_with)
        with TemporaryDirectory() as copy:
            compile_with(shutil.copytree(filled, Path(copy, "zig")))
        image = (folder / "firmware.bin").read_bytes()
        words = struct.iter_unpack("<I", image + bytes(-len(image) % 4))
        (folder / "rom.init").write_text("".join(f"{word:08x}\n" for (word,) in words))

    return cached("firmware", [Path(__file__), kernel, texts, *files], build)


def _litex_software() -> Path:
    """The folder of LiteX's C libraries, found without importing LiteX."""
    package: Any = find_spec("litex")
    return Path(package.origin).parent / "soc" / "software"


def _compile(source: Path, headers: Path, flags: list[str], output: Path, zig_cache: Path) -> None:
    """Zig trips on a quote or a % in a path, so it sees each folder through a link."""
    links = {
        "firmware": source,
        "headers": headers,
        "output": output,
        "litex": _litex_software(),
        "lib": _ZIG_LIBRARY,
        "global": zig_cache,
    }
    environment = {
        "ZIG_LIB_DIR": "lib",
        "ZIG_GLOBAL_CACHE_DIR": "global",
        "ZIG_LOCAL_CACHE_DIR": "local",
    }
    units = [Path("firmware", path.relative_to(source)) for path in sorted(source.rglob("*.[cS]"))]
    folders = (
        "firmware",
        "firmware/platform",
        "firmware/platform/libc",
        "headers",
        "output",
        "litex",
    )
    includes = [f"-I{folder}" for folder in folders]
    elf = "output/firmware.elf"
    with TemporaryDirectory() as work:
        for name, target in links.items():
            Path(work, name).symlink_to(target.absolute())
        for arguments in (
            ["cc", *flags, *includes, "-T", "output/link.ld", *units, "-o", elf],
            ["objcopy", "-O", "binary", elf, "output/firmware.bin"],
        ):
            tools.run("The firmware's compiler", [*_ZIG, *arguments], Path(work), environment)
