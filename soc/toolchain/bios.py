"""What LiteX's makefiles need to compile its BIOS, on a machine that may have none of it.

As a program, it prints the path of our compiler without its ending `gcc`, for a makefile.
"""

import os
import shlex
import shutil
import sys
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.soc.toolchain import conda
from litepqc.soc.toolchain.cache import Announce, cached, package_folder, silent

TRIPLE = "riscv-none-elf"
"""The last that LiteX looks for, so a RISC-V GCC of the user's own comes first."""

_ZIG = package_folder("ziglang")
# GCC's `rv32i2p0` has the instructions for CSRs and `fence.i`, which Clang wants named.
_COMPILER = """\
for word; do
    shift
    case $word in
    -march=*) word=$(echo "$word" | sed 's/2p0_\\?//')_zicsr_zifencei ;;
    -N) word=-Wl,-N,-T,"$(dirname "$0")/unused.ld" ;;
    esac
    set -- "$@" "$word"
done
exec {zig} clang --target=riscv32-none-elf -isystem {include} -w -Qunused-arguments \\
    -fuse-ld=lld --ld-path="$(dirname "$0")/ld.lld" "$@"
"""
# Nothing calls constructors, and LLD would put their list outside the ROM.
_UNUSED = "SECTIONS { /DISCARD/ : { *(.init_array*) } }\n"
_PROGRAMS = {
    f"{TRIPLE}-gcc": _COMPILER,
    f"{TRIPLE}-gcc-ar": 'exec {zig} ar "$@"',
    f"{TRIPLE}-objcopy": 'exec {zig} objcopy "$@"',
    f"{TRIPLE}-readelf": "",  # LiteX only prints the sizes that it reads with this.
    "ld.lld": 'exec {zig} ld.lld "$@"',
}
_PICOLIBC = "pythondata-software-picolibc"
_PICOLIBC_BY_HEADERS = {
    "newlib/libc/include": ("1.7", f"{_PICOLIBC}==1.7.9.post181"),
    "libc/include": ("1.8.11 or later", f"git+https://github.com/litex-hub/{_PICOLIBC}"),
}
"""For each folder in which a LiteX looks for picolibc's headers, the version and its source."""


def check_picolibc() -> None:
    """picolibc has moved its files, and LiteX from git needs a later one than has been released."""
    makefile = (package_folder("litex") / "soc" / "software" / "common.mak").read_text()
    installed = package_folder(_PICOLIBC.replace("-", "_")) / "data"
    for headers, (version, source) in _PICOLIBC_BY_HEADERS.items():
        if f"$(PICOLIBC_DIRECTORY)/{headers}" in makefile and not (installed / headers).is_dir():
            pip = [sys.executable, "-m", "pip", "install", "--force-reinstall", source]
            raise BuildError(
                f"this LiteX's BIOS needs picolibc {version}, and {installed} is another. "
                f"Install it with: {shlex.join(pip)}"
            )


def environment(progress: Announce) -> dict[str, str]:
    """Variables with which LiteX finds meson, make, and Zig's compiler under the names of GCC."""
    folders = [Path(sys.executable).parent, _compiler_folder()]
    if not shutil.which("make"):

        def install(prefix: Path) -> None:
            progress("Fetching make")
            conda.install(prefix, ["make"], "make is not on the PATH")

        folders.append(cached("make", [], install) / "bin")
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), *map(str, folders)])
    return {"PATH": path, "PYTHON": sys.executable}


def provide_tools() -> None:
    """Lets a LiteX script in this process compile its BIOS without a RISC-V GCC."""
    os.environ.update(environment(silent))


def _compiler_folder() -> Path:
    return cached("gcc", [Path(__file__), str(_ZIG)], _disguise)


def _disguise(folder: Path) -> None:
    places = {"zig": _ZIG / "zig", "include": _ZIG / "lib" / "include"}
    quoted = {name: shlex.quote(str(path)) for name, path in places.items()}
    (folder / "unused.ld").write_text(_UNUSED)
    for name, script in _PROGRAMS.items():
        (folder / name).write_text(f"#!/bin/sh\n{script.format(**quoted)}\n")
        (folder / name).chmod(0o755)


if __name__ == "__main__":
    try:
        print(shlex.quote(f"{_compiler_folder() / TRIPLE}-"))
    except BuildError as error:
        sys.exit(f"litepqc: {error}")
