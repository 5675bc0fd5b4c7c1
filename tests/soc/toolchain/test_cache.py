import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from litepqc.cores.errors import BuildError
from litepqc.soc.toolchain import cache
from litepqc.soc.toolchain.cache import cached


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("LITEPQC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_file_is_known_by_its_content(tmp_path, root):
    source, built = tmp_path / "source.v", []
    for text in ("one", "two", "one"):
        source.write_text(text)
        folder = cached("stage", [source], built.append)
    assert len(built) == 2
    assert folder == built[0]
    assert folder.is_relative_to(root)


def test_rivals_build_once():
    start, built = Barrier(4), []

    def build(folder):
        built.append(folder)
        time.sleep(0.1)  # The others arrive in the meantime.

    def rival(_):
        start.wait()
        return cached("stage", ["key"], build)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rival, range(4))) == 4 * built


def test_an_interrupted_build_leaves_nothing_behind():
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("stage", ["key"], interrupted)
    folder = cached("stage", ["key"], lambda folder: (folder / "whole").touch())
    assert (folder / "whole").exists()
    assert not (folder / "half").exists()


def test_only_what_is_long_unused_is_cleared_away():
    unused, used = (cached("stage", [key], print) for key in ("unused", "used"))
    for folder in (unused, used):
        os.utime(folder / ".finished", (0, 0))
    cached("stage", ["used"], print)
    cached("stage", ["new"], print)
    assert used.exists()
    assert not unused.exists()


def test_an_unusable_folder_is_named(root):
    root.touch()
    with pytest.raises(BuildError, match=f"cannot build in {root}.*LITEPQC_CACHE"):
        cached("stage", ["key"], print)


def rot(path):
    """Flips a bit, and keeps the file's size and date."""
    before, data = path.stat(), path.read_bytes()
    path.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def two_files(folder):
    (folder / "part").mkdir()
    (folder / "part" / "rom.init").write_text("00000013")
    (folder / "log").touch()


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "log").unlink(),
        lambda folder: shutil.rmtree(folder / "part"),
        lambda folder: (folder / "part" / "rom.init").write_text(""),
        lambda folder: [(folder / name).write_text("{") for name in (".finished", "log")],
        lambda folder: rot(folder / "part" / "rom.init"),
        lambda folder: [rot(folder / name) for name in (".finished.hashes", "part/rom.init")],
    ],
    ids=["file", "folder", "emptied", "list", "same size", "hashes"],
)
def test_a_build_that_has_lost_something_is_made_again(damage):
    damage(cached("stage", ["key"], two_files))
    folder = cached("stage", ["key"], two_files)
    assert (folder / "part" / "rom.init").read_text() == "00000013"
    assert (folder / "log").read_text() == ""


def test_a_large_build_is_hashed_only_where_it_was_written_to_or_when_asked(monkeypatch):
    monkeypatch.setattr(cache, "_LARGE_BYTES", 4)
    folder = cached("stage", ["key"], two_files)
    rom = folder / "part" / "rom.init"
    rot(rom)
    cached("stage", ["key"], two_files)
    assert rom.read_text() == "00000013"

    rot(rom)
    os.utime(folder / ".finished.hashes", (time.time() + 1,) * 2)  # As if the disk had done that.
    cached("stage", ["key"], pytest.fail)
    os.utime(folder / ".finished.hashes", (time.time() + 1,) * 2)
    cached("stage", ["key"], two_files, thorough=True)
    assert rom.read_text() == "00000013"


def test_a_moved_cache_keeps_its_builds(root, tmp_path, monkeypatch):
    cached("stage", ["key"], two_files)
    monkeypatch.setenv("LITEPQC_CACHE", str(root.rename(tmp_path / "moved")))
    assert (cached("stage", ["key"], pytest.fail) / "log").exists()
