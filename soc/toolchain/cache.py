"""Build products, kept in the user's cache folder under a hash of everything that decides them."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager
from functools import cache
from importlib import resources
from pathlib import Path

from platformdirs import user_cache_path

from litepqc.cores.errors import BuildError

Announce = Callable[[str], None]
"""Told the name of each slow step as it begins."""

_FINISHED = ".finished"
"""The last file of a build. It lists the others with their sizes, and its date is the last use."""
_HASHES = f"{_FINISHED}.hashes"
"""The hash of each of those files. Its date is when they were last found right."""
_LARGE_BYTES = 100_000_000
"""Hashing more than this would hold up every command."""
_UNUSED_SECONDS = 30 * 24 * 3600
_LIBRARIES = ("amaranth", "litedram", "litex", "migen", "pythondata-cpu-vexriscv", "ziglang")


def silent(step: str) -> None:
    """The `Announce` that shows nothing."""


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
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_version(*packages: str) -> str:
    """A hash of the Python files of `packages`, and of the versions of the libraries they use."""
    from importlib.metadata import version

    files = [path for name in packages for path in sorted(package_folder(name).rglob("*.py"))]
    return digest([*files, *map(version, _LIBRARIES)])


def cached(
    stage: str, key: Iterable[object], build: Callable[[Path], object], *, thorough: bool = False
) -> Path:
    """The folder that `build` fills, which it is asked to do only once for each `key`.

    Processes that want the same folder take turns. An interrupted build is never used, and one in
    which a file has since been lost or changed is made again. In a large folder only the files that
    have been written to are hashed, unless the check is `thorough`. Each build clears away the
    folders of its stage that have not been used for a month.
    """
    folder = root() / stage / digest(key)
    with _building_in(folder.parent):
        if not _is_whole(folder, thorough):
            with taking_turns(stage, folder.name):
                if not _is_whole(folder, thorough):
                    _evict(folder.parent)
                    _discard(folder)
                    folder.mkdir()
                    build(folder)
                    _finish(folder)
        elif os.access(folder / _FINISHED, os.W_OK):
            _mark_used(folder)
    return folder


@contextmanager
def taking_turns(stage: str, name: str) -> Generator[None]:
    """Only one process at a time is within this, for each `name` of a `stage`."""
    from filelock import FileLock  # Only a build needs it, and it is slow to import.

    with _building_in(folder := root() / stage):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{name}.lock"):
            yield


@contextmanager
def _building_in(folder: Path) -> Generator[None]:
    try:
        yield
    except OSError as error:
        raise BuildError(
            f"cannot build in {folder}: {error}. LITEPQC_CACHE chooses another folder."
        ) from error


def is_cached(stage: str, key: Iterable[object]) -> bool:
    """Whether a build has finished, although it may since have been damaged."""
    return os.access(root() / stage / digest(key) / _FINISHED, os.R_OK)


def stored(name: str, text: str) -> Path:
    """A cached file called `name` that holds `text`."""
    return cached("text", [name, text], lambda folder: (folder / name).write_text(text)) / name


def _finish(folder: Path) -> None:
    files = {
        str(path.relative_to(folder)): path
        for path in folder.rglob("*")
        # Python rewrites its compiled files as it sees fit.
        if not path.is_dir() and path.suffix != ".pyc" and not path.name.startswith(_FINISHED)
    }
    hashes = {name: _content(path) for name, path in files.items()}
    sizes = {name: path.lstat().st_size for name, path in files.items()}
    draft = folder / f"{_FINISHED}.draft"
    for name, listing in ((_HASHES, hashes), (_FINISHED, sizes)):
        draft.write_text(json.dumps(listing))
        draft.replace(folder / name)


def _content(path: Path) -> str:
    return str(path.readlink()) if path.is_symlink() else _file_digest(path)


def _is_whole(folder: Path, thorough: bool) -> bool:
    try:
        sizes = json.loads((folder / _FINISHED).read_bytes())
        found = {name: os.lstat(f"{folder}/{name}") for name in sizes}
        if any(found[name].st_size != size for name, size in sizes.items()):
            return False
        quick = not thorough and sum(sizes.values()) > _LARGE_BYTES
        checked = (folder / _HASHES).stat().st_mtime_ns if quick else 0
        # No program can set a file's ctime back.
        return _have_their_hashes(folder, [k for k in found if found[k].st_ctime_ns >= checked])
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return False


def _have_their_hashes(folder: Path, names: list[str]) -> bool:
    hashes = json.loads((folder / _HASHES).read_bytes()) if names else {}
    return all(_content(folder / name) == hashes.get(name) for name in names)


def _mark_used(folder: Path) -> None:
    for name in (_HASHES, _FINISHED):
        os.utime(folder / name)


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
