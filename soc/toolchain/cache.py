"""Build products, kept in the user's cache folder under a hash of everything that decides them."""

import hashlib
import json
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

Announce = Callable[[str], None]
"""Told the name of each slow step as it begins."""

_FINISHED = ".finished"
"""The last file of a build. It lists the others with their sizes, and its date is the last use."""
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

    Processes that want the same folder take turns. An interrupted build is never used, and one
    that has since lost a file, or a part of one, is made again. Each build clears away the folders
    of its stage that have not been used for a month.
    """
    folder = root() / stage / digest(key)
    finished = folder / _FINISHED
    try:
        if not _is_whole(folder):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not _is_whole(folder):
                    _evict(folder.parent)
                    _discard(folder)
                    folder.mkdir()
                    build(folder)
                    _finish(folder)
        elif os.access(finished, os.W_OK):
            _mark_used(folder)
    except OSError as error:
        raise BuildError(
            f"cannot build in {folder.parent}: {error}. LITEPQC_CACHE chooses another folder."
        ) from error
    return folder


def stored(name: str, text: str) -> Path:
    """A cached file called `name` that holds `text`."""
    return cached("text", [name, text], lambda folder: (folder / name).write_text(text)) / name


def _finish(folder: Path) -> None:
    sizes = {
        str(path.relative_to(folder)): path.lstat().st_size
        for path in folder.rglob("*")
        # Python rewrites its compiled files as it sees fit.
        if not path.is_dir() and path.suffix != ".pyc" and not path.name.startswith(_FINISHED)
    }
    draft = folder / f"{_FINISHED}.draft"
    draft.write_text(json.dumps(sizes))
    draft.replace(folder / _FINISHED)


def _is_whole(folder: Path) -> bool:
    try:
        sizes = json.loads((folder / _FINISHED).read_bytes() or b"{}")
        return all(os.lstat(f"{folder}/{name}").st_size == size for name, size in sizes.items())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return False


def _mark_used(folder: Path) -> None:
    """Version 0.1.0 left the list of files empty, so its builds get one when they are next used."""
    finished = folder / _FINISHED
    if finished.stat().st_size:
        finished.touch()
        return
    with FileLock(folder.with_suffix(".lock")):
        _finish(folder)


def _discard(folder: Path) -> None:
    (folder / _FINISHED).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)


def _evict(stage: Path) -> None:
    for lock in stage.glob("*.lock"):
        folder = lock.with_suffix("")
        finished = folder / _FINISHED
        last_use = (finished if finished.exists() else lock).stat().st_mtime
        if time.time() - last_use > _UNUSED_SECONDS:
            _discard(folder)
