"""Build products, kept in the user's cache folder under a hash of everything that decides them."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable
from functools import cache
from importlib import metadata, resources
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from litepqc.soc.errors import BuildError

Progress = Callable[[str], None]
"""Told the name of each slow step as it begins."""

_UNUSED_SECONDS = 30 * 24 * 3600
_LIBRARIES = ("amaranth", "litedram", "litex", "migen", "pythondata-cpu-vexriscv", "ziglang")


def silent(step: str) -> None:
    """The `Progress` that shows nothing."""


def root() -> Path:
    return Path(os.environ.get("LITEPQC_CACHE") or user_cache_path("litepqc")).absolute()


def package_folder(package: str) -> Path:
    return Path(str(resources.files(package)))


def digest(parts: Iterable[object]) -> str:
    """A hash of files, by name and content, and of other values, by their `repr`."""
    total = hashlib.sha256()
    for part in parts:
        item = (part.name, _file_digest(part)) if isinstance(part, Path) else part
        total.update(repr(item).encode() + b"\0")
    return total.hexdigest()[:20]


def _file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def code_version(package: str) -> str:
    """A hash of the Python files of `package`, and of the versions of the libraries they use."""
    files = sorted(package_folder(package).rglob("*.py"))
    return digest([*files, *map(metadata.version, _LIBRARIES)])


def cached(stage: str, key: Iterable[object], build: Callable[[Path], object]) -> Path:
    """The folder that `build` fills, which it is asked to do only once for each `key`.

    Processes that want the same folder take turns, and an interrupted build is never used. Each
    build clears away the folders of its stage that have not been used for a month.
    """
    folder = root() / stage / digest(key)
    finished = folder / ".finished"
    try:
        if not finished.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not finished.exists():
                    _evict(folder.parent)
                    shutil.rmtree(folder, ignore_errors=True)
                    folder.mkdir()
                    build(folder)
                    finished.touch()
        elif os.access(finished, os.W_OK):
            finished.touch()
    except OSError as error:
        raise BuildError(
            f"cannot build in {folder.parent}: {error}. LITEPQC_CACHE chooses another folder."
        ) from error
    return folder


def stored(name: str, text: str) -> Path:
    """A cached file called `name` that holds `text`."""
    return cached("text", [name, text], lambda folder: (folder / name).write_text(text)) / name


def _evict(stage: Path) -> None:
    for lock in stage.glob("*.lock"):
        folder = lock.with_suffix("")
        finished = folder / ".finished"
        last_use = (finished if finished.exists() else lock).stat().st_mtime
        if time.time() - last_use > _UNUSED_SECONDS:
            finished.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
