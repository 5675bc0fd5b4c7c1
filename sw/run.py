#!/usr/bin/env python3
"""Runs a command in the project's own environment, .venv, and sets that up first if need be.

python3 sw/run.py litepqc keygen --params mceliece348864f --pk key.pk --sk key.sk
python3 sw/run.py pytest
"""

# Only the standard library is at hand here, and Python 3.6 must get as far as the version check.
import sys

if not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit(
        f"run.py: litepqc needs Python 3.11 to 3.14, and this is {sys.version.split()[0]}. "
        "Name another one, as in: python3.14 sw/run.py ..."
    )

import fcntl
import hashlib
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import tomllib
import urllib.request
import venv
from enum import IntEnum
from pathlib import Path

PIP_ZIPAPP = "https://bootstrap.pypa.io/pip/pip.pyz"
SAGE_NAMES = "from passagemath_modules import *\nfrom passagemath_repl import *\n"


class Level(IntEnum):
    """How much to install. Each level includes those before it."""

    NOTHING = 0
    SIMULATOR = 1
    FPGA = 2
    LEAKAGE = 3
    TARGETS = 4
    TESTS = 5


DESCRIPTIONS = {
    Level.SIMULATOR: "litepqc",
    Level.FPGA: "litepqc and the FPGA tools",
    Level.LEAKAGE: "litepqc, the FPGA tools and SciPy",
    Level.TARGETS: "litepqc, the FPGA tools and what LiteX's targets need",
    Level.TESTS: "litepqc, the FPGA tools, SageMath and the test tools",
}


EXTRAS = {
    Level.FPGA: "fpga",
    Level.LEAKAGE: "leakage",
    Level.TARGETS: "targets",
    Level.TESTS: "sage",
}


def level_for(command: list[str]) -> Level:
    program, *arguments = command
    module = arguments[1].partition(".")[0] if arguments[:1] == ["-m"] and arguments[1:] else None
    if program in ("pytest", "ruff", "basedpyright", "sage") or module in ("pytest", "tests"):
        return Level.TESTS
    if any("examples" in Path(word).parts for word in command[:2]):
        return Level.TESTS
    words = {argument.partition("=")[0] for argument in arguments}
    if "--target" in words:
        return Level.TARGETS
    if "leakage" in words:
        return Level.LEAKAGE
    needing_tools = {"build", "boards", "calibrate", "--board", "--area", "--route"}
    if program.startswith("yowasp") or words & needing_tools:
        return Level.FPGA
    return Level.SIMULATOR


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


class Environment:
    """The virtual environment of the checkout at `root`.

    A stamp file says how much of which pyproject.toml it holds. It is written after an install
    has ended well, so one that was cut short is taken up again.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.project = root / "pyproject.toml"
        self.folder = root / ".venv"
        self.python = self.folder / "bin" / "python"
        self.stamp = self.folder / "litepqc.json"

    def prepare(self, level: Level) -> None:
        with self.project.open("rb") as project:
            digest = hashlib.sha256(project.read()).hexdigest()
            if self._installed(digest) < level:
                fcntl.flock(project, fcntl.LOCK_EX)  # Another run may be installing.
            if self._installed(digest) < level:
                print(f"run.py: first installing {DESCRIPTIONS[level]} in .venv", file=sys.stderr)
                self._install(level)
                stamp = {"root": str(self.root), "project": digest, "level": level}
                self.stamp.write_text(json.dumps(stamp))

    def _read_stamp(self) -> dict[str, object]:
        try:
            return json.loads(self.stamp.read_text())
        except (OSError, ValueError):
            return {}

    def _installed(self, digest: str) -> Level:
        stamp = self._read_stamp()
        current = stamp.get("project") == digest and not self._moved() and self.python.exists()
        return Level(stamp["level"]) if current else Level.NOTHING

    def _moved(self) -> bool:
        """A virtual environment holds absolute paths, so it does not survive a move or a copy."""
        return self._read_stamp().get("root", str(self.root)) != str(self.root)

    def _install(self, level: Level) -> None:
        check = "import sys; sys.exit(sys.prefix == sys.base_prefix)"
        if self._moved() or not succeeds(self.python, "-c", check):
            venv.create(self.folder, clear=True, symlinks=True)
        self._forget_unfinished_packages()
        constraints = self.folder / "tested.txt"
        constraints.write_text("".join(f"{version}\n" for version in self._group("tested")))
        pip = [*self._pip(), "install", "--disable-pip-version-check", "--constraint", constraints]
        # Standard output belongs to the command.
        result = subprocess.run([*pip, *self._requirements(level)], cwd=self.root, stdout=2)
        if result.returncode:
            sys.exit("run.py: pip failed, as shown above. The same command will try again.")

    def _forget_unfinished_packages(self) -> None:
        """pip takes any .dist-info for an installed package, though it writes INSTALLER last."""
        for info in self.folder.glob("lib/*/site-packages/*.dist-info"):
            if not (info / "INSTALLER").exists():
                shutil.rmtree(info)

    def _requirements(self, level: Level) -> list[str]:
        extras = ",".join(extra for least, extra in EXTRAS.items() if level >= least)
        requirements = ["--editable", f".[{extras}]" if extras else "."]
        if level >= Level.TESTS:
            requirements += [item for item in self._group("dev") if not item.startswith("litepqc")]
        return requirements

    def _group(self, name: str) -> list[str]:
        return tomllib.loads(self.project.read_text("utf-8"))["dependency-groups"][name]

    def _pip(self) -> list[str | Path]:
        """A pip for this environment. Debian's Python comes with neither pip nor ensurepip."""
        has_pip = any(self.folder.glob("lib/*/site-packages/pip-*.dist-info"))
        if has_pip or succeeds(self.python, "-m", "ensurepip"):
            return [self.python, "-m", "pip"]
        system_pip = [sys.executable, "-m", "pip", "--python", self.python]
        if importlib.util.find_spec("pip") and succeeds(*system_pip, "list"):
            return system_pip
        zipapp = self.folder / "pip.pyz"
        print(f"run.py: this Python has no pip, so fetching {PIP_ZIPAPP}", file=sys.stderr)
        try:
            with urllib.request.urlopen(PIP_ZIPAPP, timeout=60) as response:
                zipapp.write_bytes(response.read())
        except OSError as error:
            sys.exit(f"run.py: that failed ({error}). Install your system's python3-venv or pip.")
        return [self.python, zipapp]

    def _whole_sage(self) -> Path:
        """A folder with the modules that Sage's prompt and scripts import, which pip's lacks."""
        package = self.folder / "whole-sage" / "sage"
        package.mkdir(parents=True, exist_ok=True)
        for module in (package / "all.py", package / "all_cmdline.py"):
            if not module.exists() or module.read_text() != SAGE_NAMES:
                module.write_text(SAGE_NAMES)
        return package.parent

    def execute(self, command: list[str]) -> None:
        """Replaces this process, so that signals and the exit status are the command's own."""
        path = f"{self.python.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        variables = {**os.environ, "PATH": path, "VIRTUAL_ENV": str(self.folder)}
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec keeps that.
        try:
            if command[0] == "sage":
                folders = [str(self._whole_sage()), os.environ.get("PYTHONPATH")]
                variables["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
            os.execvpe(command[0], command, variables)
        except OSError as error:
            sys.exit(f"run.py: cannot run {command[0]}: {error.strerror}")


def main(command: list[str]) -> None:
    if not command or command[0].startswith("-"):
        print(f"usage: python3 sw/run.py COMMAND [ARGUMENT...]\n\n{__doc__}", end="")
        sys.exit(0 if command in (["-h"], ["--help"]) else 2)
    environment = Environment(Path(__file__).resolve().parents[1])
    try:
        environment.prepare(level_for(command))
    except KeyboardInterrupt:
        sys.exit("run.py: interrupted. The same command will finish the set-up.")
    except OSError as error:
        sys.exit(f"run.py: cannot set up {environment.folder}: {error}")
    environment.execute(command)


if __name__ == "__main__":
    main(sys.argv[1:])
