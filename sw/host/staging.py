"""Puts several files in place together, even if the process is killed on the way.

No system call changes two names at once. So a watcher, this file run as a script, waits for the
writer to end and then settles whatever it left. It imports only the standard library.
"""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path


@dataclass
class Staged:
    """The new contents of `target`, and later its old ones, in a private `folder` beside it."""

    target: str
    folder: str
    replace: bool
    inode: int | None = None

    @property
    def _new(self) -> Path:
        return Path(self.folder, "new")

    @property
    def _old(self) -> Path:
        return Path(self.folder, "old")

    def fill(self, data: bytes, mode: int) -> None:
        Path(self.folder).mkdir(0o700)
        with os.fdopen(os.open(self._new, os.O_WRONLY | os.O_CREAT, mode), "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        self.inode = self._new.stat().st_ino

    def retire(self) -> None:
        """Moves the old file out of the way."""
        with suppress(FileNotFoundError):
            Path(self.target).rename(self._old)
        self._sync()

    def publish(self) -> None:
        if self.replace:
            self._new.replace(self.target)
        else:
            _link(self._new, Path(self.target))
        self._sync()

    def is_published(self) -> bool:
        status = self._status()
        return status is not None and status.st_ino == self.inode

    def withdraw(self) -> None:
        """Takes back as much of `publish` as has happened."""
        status = self._status()
        claimed = status and not status.st_size and self.inode is not None and not self.replace
        if claimed or self.is_published():
            Path(self.target).unlink()

    def restore(self) -> None:
        """Takes back `retire`."""
        with suppress(FileNotFoundError):
            self._old.replace(self.target)

    def _status(self) -> os.stat_result | None:
        with suppress(FileNotFoundError):
            return Path(self.target).stat()

    def _sync(self) -> None:
        """Keeps the steps in order through a power cut, where the file system allows it."""
        with suppress(OSError):
            folder = os.open(Path(self.target).parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


@contextmanager
def watched(files: Sequence[Staged]) -> Generator[Callable[[], None]]:
    """Settles `files`, given in the order of publishing, however the block ends.

    Call the result once they are filled.
    """
    with subprocess.Popen(
        [sys.executable, "-I", "-S", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,  # Out of reach of a signal to the writer's whole group.
    ) as watcher:
        pipe, ready = watcher.stdin, watcher.stdout
        assert pipe
        assert ready

        def tell(*, settled: bool = False) -> None:
            news = json.dumps([settled, [astuple(file) for file in files]])
            with suppress(BrokenPipeError):  # Without a watcher, the writer still settles.
                pipe.write(f"{news}\n".encode())

        def finish() -> None:
            tell(settled=True)
            _clear(files)

        try:
            ready.readline()
            tell()
            yield tell
        except BaseException:
            _settle(files)  # If an old file cannot be restored, its folder stays.
            finish()
            raise
        finish()


def _settle(files: Sequence[Staged]) -> None:
    """Leaves all the new files or all the old ones. It may be cut short and run again."""
    if not all(file.is_published() for file in files):
        for file in reversed(files):
            file.withdraw()
        for file in files:
            file.restore()


def _clear(files: Sequence[Staged]) -> None:
    for file in files:
        shutil.rmtree(file.folder, ignore_errors=True)


def _link(source: Path, target: Path) -> None:
    """Puts `source` at `target`, unless something is there, however lately it came."""
    try:
        os.link(source, target)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS):
            raise
        # FAT and some network file systems have no hard links: claim the name, then move in.
        target.touch(0o600, exist_ok=False)
        source.replace(target)


def _watch() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), b"\n")
    if news := sys.stdin.readlines():
        settled, fields = json.loads(news[-1])
        files = [Staged(*each) for each in fields]
        try:
            if not settled:
                _settle(files)
        except OSError as error:
            sys.exit(f"litepqc: cannot put the files back as they were: {error}")
        _clear(files)


if __name__ == "__main__":
    _watch()
