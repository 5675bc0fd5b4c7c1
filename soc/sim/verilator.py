"""Finds or installs Verilator and a C++ compiler, and builds cached programs with them."""

import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.soc.toolchain import conda, tools
from litepqc.soc.toolchain.cache import Announce, cached, is_cached, root

_VERILATE = (
    *("--cc", "-O3", "--x-assign", "fast", "--x-initial", "fast", "--no-timing"),
    *("--output-split", "20000", "--output-split-cfuncs", "2000"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style"),
)
_COMPILE = ("-std=c++17", "-w")
_RUNTIME = ("verilated.cpp", "verilated_threads.cpp", "verilated_dpi.cpp")
_PLAIN_PATH = re.compile(r"[\w/.+@-]+")
_LINK_WITHOUT_PREFIX = (
    *("-static-libstdc++", "-static-libgcc"),  # A program would seek these where they first lay.
    "-fno-use-linker-plugin",  # GCC takes a % in the plugin's path for a directive.
)
_WITH_DEEP_STACK = ("/bin/sh", "-c", 'ulimit -s unlimited 2>/dev/null; exec "$@"', "sh")


@dataclass(frozen=True)
class Toolchain:
    """Verilator and a C++ compiler. Its `repr` holds their versions, and serves in cache keys.

    `prefix` is their folder if they are conda-forge's. They are then used in ways that depend
    neither on the characters in its path nor on its being where it was installed. `mend`
    then hashes all their files, and installs them again if one is damaged.
    """

    verilator: str
    compiler: str
    versions: str
    environment: Mapping[str, str] = field(repr=False)
    prefix: Path | None = field(default=None, repr=False)
    mend: Callable[[], object] = field(default=lambda: None, repr=False)

    def model(
        self,
        top: str,
        sources: Sequence[Path],
        level: str,
        progress: Announce,
        flags: Sequence[str] = (),
    ) -> Path:
        """A folder with the headers and objects of the class `V<top>`.

        The code that runs in every cycle is optimised with the flag `level`, and the rest is not.
        `flags` are for Verilator.
        """

        def build(folder: Path) -> None:
            self.mend()
            progress(f"Compiling the {top}")
            options = [*_VERILATE, *flags, "--top-module", top, "--Mdir", "."]
            self._verilate(folder, [*options, *(_relative(path, folder) for path in sources)])
            generated = sorted(folder.glob("*.cpp"))
            cold = [path for path in generated if path.stem.endswith(("__Slow", "__Syms"))]
            hot = [path for path in generated if path not in cold]
            groups = [(level, group) for group in _share(hot, os.cpu_count() or 1)]
            self._compile(folder, [*groups, ("-O0", cold)])
            for path in generated:
                path.unlink()

        return cached("model", [self, _VERILATE, _COMPILE, level, *flags, top, *sources], build)

    def program(
        self,
        main: Path,
        models: Sequence[Path],
        progress: Announce,
        options: Sequence[str] = (),
        headers: Sequence[Path] = (),
    ) -> Path:
        """The executable of the C++ file `main`, linked with folders from `model`.

        `headers` are those of our own that it includes. `options` name any other folders of
        headers, as `-I` and a path, and libraries.
        """
        includes = [Path(option[2:]) for option in options if option.startswith("-I")]
        includes += [header.parent for header in headers]

        def build_runtime(folder: Path) -> None:
            self._compile(folder, [("-O1", [Path(name) for name in _RUNTIME])])

        def build(folder: Path) -> None:
            self.mend()
            progress("Linking the simulator")
            self._compile(folder, [("-O2", [main])], [*models, main.parent, *includes])
            parts = [folder, cached("runtime", [self, _COMPILE], build_runtime), *models]
            objects = [path for part in parts for path in sorted(part.glob("*.o"))]
            command = [self.compiler, *objects, *options, "-pthread", "-o", main.stem]
            if self.prefix:
                command += _LINK_WITHOUT_PREFIX
            tools.run("The linker", command, folder, self.environment)

        key = [main, *headers, *(model.name for model in models), *options]
        return cached("program", key, build) / main.stem

    def has_header(self, name: str) -> bool:
        """Whether Verilator's runtime has this file or folder."""
        return (root() / self._headers(root()) / name).exists()

    def _headers(self, folder: Path) -> Path:
        """Those of the runtime, as seen from `folder`."""
        return Path(self._verilate(folder, ["--getenv", "VERILATOR_ROOT"]).strip(), "include")

    def _verilate(self, folder: Path, arguments: Sequence[str]) -> str:
        if not self.prefix:
            return tools.run("Verilator", [self.verilator, *arguments], folder, self.environment)
        # `verilator` is a script that raises the stack's limit, and then gives a shell the path
        # of the real program without quotes.
        command = [*_WITH_DEEP_STACK, self.prefix / "bin" / "verilator_bin", *arguments]
        home = {"VERILATOR_ROOT": _relative(self.prefix / "share" / "verilator", folder)}
        return tools.run("Verilator", command, folder, {**self.environment, **home})

    def _compile(
        self, folder: Path, units: Sequence[tuple[str, list[Path]]], includes: Sequence[Path] = ()
    ) -> None:
        """Makes one object of each group of files, so that the headers are read less often."""
        headers = self._headers(folder)
        flags = [*_COMPILE, *(f"-I{path}" for path in (headers, headers / "vltstd", *includes))]
        commands: list[tools.Command] = []
        for index, (level, files) in enumerate(units):
            unit = folder / f"unit{index}.cc"
            unit.write_text("".join(f'#include "{path.name}"\n' for path in files))
            commands.append([self.compiler, *flags, level, "-c", unit.name])
        tools.run_together("The C++ compiler", commands, folder, self.environment)


def _relative(path: Path, folder: Path) -> str:
    """Verilator expands `$` in a path and trips on quotes. Within the cache, this has neither."""
    return os.path.relpath(path.parent.resolve() / path.name, folder.resolve())


def _share(files: Sequence[Path], count: int) -> list[list[Path]]:
    """`files` in up to `count` groups of about equal size."""
    groups: list[list[Path]] = [[] for _ in range(min(count, len(files)))]
    for path in sorted(files, key=_size, reverse=True):
        min(groups, key=lambda group: sum(map(_size, group))).append(path)
    return groups


def _size(path: Path) -> int:
    return path.stat().st_size


def toolchain(progress: Announce) -> Toolchain:
    """The tools on the PATH if they are usable, or else conda-forge's, installed in the cache."""
    return _on_path() or _from_conda(progress)


def is_installed() -> bool:
    """Whether `toolchain` would download nothing."""
    return is_cached("tools", _tools_key()) or _on_path() is not None


def _alias() -> Path | None:
    """The installer writes the prefix into the compiler's and the linker's own scripts, where a
    space or a quote is a syntax error. Both find their files without it."""
    return None if _PLAIN_PATH.fullmatch(str(root())) else Path("/nonexistent")


def _tools_key() -> list[str]:
    return ["verilator", *([str(_alias())] if _alias() else [])]


def _on_path() -> Toolchain | None:
    verilator = shutil.which("verilator")
    compiler = next(filter(None, map(shutil.which, ("c++", "g++", "clang++"))), None)
    if not verilator or not compiler:
        return None
    try:
        versions = _versions(verilator, compiler)
    except BuildError:
        return None
    major = re.search(r"Verilator (\d+)\.", versions)
    return Toolchain(verilator, compiler, versions, {}) if major and int(major[1]) >= 5 else None


def _from_conda(progress: Announce) -> Toolchain:
    def install(prefix: Path) -> None:
        progress("Installing Verilator and g++ from conda-forge (1.2 GB, once)")
        need = "Verilator 5 and a C++ compiler are not on the PATH"
        conda.install(prefix, ["verilator>=5,<6", "cxx-compiler"], need, _alias())

    tools_folder = partial(cached, "tools", _tools_key(), install)
    prefix, mend = tools_folder(), cache(partial(tools_folder, thorough=True))
    programs = prefix / "bin"
    ask_versions = partial(_versions, programs / "verilator_bin", programs / "c++")
    try:
        versions = ask_versions()
    except BuildError:
        mend()
        try:
            versions = ask_versions()
        except BuildError as error:
            raise BuildError(
                f"the tools in {prefix} do not run, so put Verilator 5 and g++ on the PATH. {error}"
            ) from error
    environment = {
        "PATH": f"{programs}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "VERILATOR_ROOT": str(prefix / "share" / "verilator"),
    }
    verilator, compiler = str(programs / "verilator"), str(programs / "c++")
    return Toolchain(verilator, compiler, versions, environment, prefix, mend)


def _versions(*programs: str | Path) -> str:
    return "".join(tools.run(Path(each).name, [each, "--version"]) for each in programs)
