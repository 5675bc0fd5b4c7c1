"""Finds the other programs that have a serial port open.

A lock shows only programs that take one, and litex_term does not. Linux lists each process's files
in /proc. On other systems, and among other users' processes, nothing is found.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_TERMINALS = {"litex_term", "lxterm", "minicom", "miniterm", "picocom", "screen", "tio"}


@dataclass(frozen=True)
class Holder:
    name: str
    pid: int
    suspended: bool

    def __str__(self) -> str:
        return f"{self.name if self.name.isprintable() else repr(self.name)} (process {self.pid})"

    @property
    def surely_reads(self) -> bool:
        """Whether it would take the device's replies. Another program may just hold the port."""
        return self.name.lower() in _TERMINALS and not self.suspended


def find_holders(port: str) -> list[Holder]:
    """The other processes with `port` open, except one that provides it as a pseudo-terminal."""
    path, holders = Path(os.path.realpath(port)), []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It may have ended, or belong to another user.
            if int(process.name) != os.getpid() and _holds(process, path):
                state = (process / "stat").read_bytes().rpartition(b")")[2].split()[0]
                holders.append(Holder(_name(process), int(process.name), state == b"T"))
    return holders


def _holds(process: Path, port: Path) -> bool:
    holds = False
    for descriptor in (process / "fd").iterdir():
        with suppress(FileNotFoundError):
            target = descriptor.readlink()
            if target.name == "ptmx" and port == _other_end(process / "fdinfo" / descriptor.name):
                return False
            holds |= target == port and descriptor.samefile(port)
    return holds


def _other_end(fdinfo: Path) -> Path | None:
    index = re.search(r"tty-index:\s*(\d+)", fdinfo.read_text())
    return Path("/dev/pts", index[1]) if index else None


def _name(process: Path) -> str:
    """The program's name, which for Python is that of its script or module."""
    program, *arguments = os.fsdecode((process / "cmdline").read_bytes()).split("\0")
    scripts = [word for word in arguments if word and not word.startswith("-")]
    if Path(program).name.startswith("python") and scripts and "-c" not in arguments:
        return Path(scripts[0]).name.removesuffix(".py").rpartition(".")[2]
    return Path(program).name
