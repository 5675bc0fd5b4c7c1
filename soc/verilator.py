"""Finds or installs Verilator and a C++ compiler, and builds cached programs with them."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from litepqc.soc import conda, tools
from litepqc.soc.cache import Progress, cached
from litepqc.soc.errors import BuildError

_VERILATE = (
    *("--cc", "-O3", "--x-assign", "fast", "--x-initial", "fast", "--no-timing"),
    *("--output-split", "20000", "--output-split-cfuncs", "2000"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style"),
)
_COMPILE = ("-std=c++17", "-w")
_RUNTIME = ("verilated.cpp", "verilated_threads.cpp", "verilated_dpi.cpp")


@dataclass(frozen=True)
class Toolchain:
    """Verilator and a C++ compiler. Its `repr` holds their versions, and serves in cache keys."""

    verilator: str
    compiler: str
    versions: str
    environment: Mapping[str, str] = field(repr=False)

    def model(
        self,
        top: str,
        sources: Sequence[Path],
        level: str,
        progress: Progress,
        flags: Sequence[str] = (),
    ) -> Path:
        """A folder with the headers and objects of the class `V<top>`.

        The code that runs in every cycle is optimised with the flag `level`, and the rest is not.
        `flags` are for Verilator.
        """

        def build(folder: Path) -> None:
            progress(f"Compiling the {top}")
            options = [*_VERILATE, *flags, "--top-module", top, "--Mdir", "."]
            command = [self.verilator, *options, *sources]
            tools.run("Verilator", command, folder, self.environment)
            generated = sorted(folder.glob("*.cpp"))
            cold = [path for path in generated if path.stem.endswith(("__Slow", "__Syms"))]
            hot = [path for path in generated if path not in cold]
            groups = [(level, group) for group in _share(hot, os.cpu_count() or 1)]
            self._compile(folder, [*groups, ("-O0", cold)])
            for path in generated:
                path.unlink()

        return cached("model", [self, _VERILATE, _COMPILE, level, *flags, top, *sources], build)

    def program(self, main: Path, models: Sequence[Path], progress: Progress) -> Path:
        """The executable of the C++ file `main`, linked with folders from `model`."""

        def build_runtime(folder: Path) -> None:
            self._compile(folder, [("-O1", [Path(name) for name in _RUNTIME])])

        def build(folder: Path) -> None:
            progress("Linking the simulator")
            self._compile(folder, [("-O2", [main])], models)
            parts = [folder, cached("runtime", [self, _COMPILE], build_runtime), *models]
            objects = [path for part in parts for path in sorted(part.glob("*.o"))]
            command = [self.compiler, *objects, "-pthread", "-o", main.stem]
            tools.run("The linker", command, folder, self.environment)

        return cached("program", [main, *(model.name for model in models)], build) / main.stem

    def _compile(
        self, folder: Path, units: Sequence[tuple[str, list[Path]]], includes: Sequence[Path] = ()
    ) -> None:
        """Makes one object of each group of files, so that the headers are read less often."""
        query = [self.verilator, "--getenv", "VERILATOR_ROOT"]
        headers = Path(tools.run("Verilator", query, folder, self.environment).strip(), "include")
        flags = [*_COMPILE, *(f"-I{path}" for path in (headers, headers / "vltstd", *includes))]

        def compile_unit(index: int) -> None:
            level, files = units[index]
            unit = folder / f"unit{index}.cc"
            unit.write_text("".join(f'#include "{path}"\n' for path in files))
            command = [self.compiler, *flags, level, "-c", unit]
            tools.run("The C++ compiler", command, folder, self.environment)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(compile_unit, range(len(units))))


def _share(files: Sequence[Path], count: int) -> list[list[Path]]:
    """`files` in up to `count` groups of about equal size."""
    groups: list[list[Path]] = [[] for _ in range(min(count, len(files)))]
    for path in sorted(files, key=_size, reverse=True):
        min(groups, key=lambda group: sum(map(_size, group))).append(path)
    return groups


def _size(path: Path) -> int:
    return path.stat().st_size


def toolchain(progress: Progress) -> Toolchain:
    """The tools on the PATH if they are usable, or else conda-forge's, installed in the cache."""
    if found := _probe(os.environ.get("PATH", os.defpath), {}):
        return found
    prefix = cached("tools", ["verilator"], lambda folder: _install(folder, progress))
    environment = {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "VERILATOR_ROOT": str(prefix / "share" / "verilator"),
    }
    if found := _probe(str(prefix / "bin"), environment):
        return found
    raise BuildError(f"the Verilator in {prefix} does not run: install Verilator 5 and g++")


def _probe(path: str, environment: Mapping[str, str]) -> Toolchain | None:
    verilator = shutil.which("verilator", path=path)
    compilers = (shutil.which(name, path=path) for name in ("c++", "g++", "clang++"))
    compiler = next(filter(None, compilers), None)
    if not verilator or not compiler:
        return None
    try:
        versions = "".join(
            tools.run(tool, [tool, "--version"], None, environment)
            for tool in (verilator, compiler)
        )
    except BuildError:
        return None
    major = re.search(r"Verilator (\d+)\.", versions)
    usable = major and int(major[1]) >= 5
    return Toolchain(verilator, compiler, versions, environment) if usable else None


def _install(prefix: Path, progress: Progress) -> None:
    progress("Installing Verilator and g++ from conda-forge (1.2 GB, once)")
    need = "Verilator 5 and a C++ compiler are not on the PATH"
    conda.install(prefix, ["verilator>=5,<6", "cxx-compiler"], need)
