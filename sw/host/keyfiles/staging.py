"""Puts several files in place together, even if the process is killed on the way.

No system call changes two names at once. So a watcher, this file run as a script, waits for the
writer to end and then settles whatever it left. It imports only the standard library.

Writers of the same file take turns by a lock, which the watcher shares. Other programs know nothing
of that lock, so undoing a write removes or replaces only what this writer is known to have made.
"""

import errno
import fcntl
import hashlib
import json
import mmap
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import BinaryIO

_LOCK_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK

Bytes = bytes | memoryview | mmap.mmap
Tell = Callable[[], None]
"""Sends the present state of the files to the watcher."""


@dataclass
class Staged:
    """The new contents of `target`, and later its old ones, in a private `folder` beside it.

    Attributes:
        strict: Whether `target` holds state. It then keeps its owner and mode, and a lock or a
            sync that the file system refuses is an error.
        lock: The descriptor of the lock file, while it is held.
        filled: The identity of the new file.
        claims: Those of the empty files that have held the name for a moment.
    """

    target: str
    folder: str
    replace: bool
    strict: bool = False
    lock: int | None = None
    filled: str | None = None
    claims: list[str] = field(default_factory=list)

    @property
    def _new(self) -> Path:
        return Path(self.folder, "new")

    @property
    def _old(self) -> Path:
        return Path(self.folder, "old")

    @property
    def _lock_file(self) -> Path:
        digest = hashlib.sha256(os.fsencode(Path(self.target).name)).hexdigest()
        return Path(self.target).with_name(f".litepqc-{digest[:16]}.lock")

    @contextmanager
    def locked(self) -> Generator[None]:
        """Waits until no other writer has `target`."""
        while True:
            with os.fdopen(os.open(self._lock_file, _LOCK_FLAGS, 0o666), "wb") as stream:
                with self._if_possible():  # Some network file systems have no locks.
                    fcntl.flock(stream, fcntl.LOCK_EX)
                self.lock = stream.fileno()
                if self.strict:  # A power cut may leave it for the owner to open.
                    _hand_over(self.lock, Path(self.target))
                try:
                    if self._has_lock_file():  # The last holder may have removed this one.
                        yield
                        return
                finally:
                    self.remove_lock_file()
                    self.lock = None

    def remove_lock_file(self) -> None:
        with suppress(OSError):
            if self._has_lock_file():
                self._lock_file.unlink()

    def reserve(self, size: int, mode: int) -> None:
        """Takes `size` bytes of the disk, which `fill` then writes over."""
        with self._opened(mode) as stream:
            try:
                os.posix_fallocate(stream.fileno(), 0, size)
            except (AttributeError, OSError):  # If the cause is a full disk, this fails too.
                stream.write(os.urandom(size))  # Zeros might be compressed to nothing.

    def fill(self, data: Bytes, mode: int) -> None:
        with self.filling(mode) as stream:
            stream.write(data)
            stream.truncate()

    @contextmanager
    def filling(self, mode: int) -> Generator[BinaryIO]:
        with self._opened(mode) as stream:
            if self.strict:
                self._inherit(stream.fileno())
            yield stream
        self.filled = _identity(self._new)

    def retire(self) -> None:
        """Moves the old file out of the way."""
        with suppress(FileNotFoundError):
            Path(self.target).rename(self._old)
        self._sync()

    def publish(self, tell: Tell) -> None:
        if self.replace:
            self._new.replace(self.target)
        else:
            self._move_in(self._new, tell)
        self._sync()

    def is_published(self) -> bool:
        return self.filled is not None and _identity(Path(self.target)) == self.filled

    def withdraw(self, tell: Tell) -> None:
        """Takes back as much of `publish` as has happened."""
        target, taken = Path(self.target), Path(self.folder, "taken")
        if self._is_ours(target):
            target.rename(taken)
        if os.path.lexists(taken) and not self._is_ours(taken):  # It came after the first look.
            self._move_in(taken, tell)

    def restore(self, tell: Tell) -> None:
        """Takes back `retire`."""
        if os.path.lexists(self._old):
            self._move_in(self._old, tell)

    @contextmanager
    def _opened(self, mode: int) -> Generator[BinaryIO]:
        if not Path(self.folder).exists():
            Path(self.folder).mkdir(0o700)
        with os.fdopen(os.open(self._new, os.O_WRONLY | os.O_CREAT, mode), "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())

    def _inherit(self, new: int) -> None:
        """The group comes first: if it cannot be kept, the old mode would let another group in."""
        target = Path(self.target)
        with suppress(OSError):
            os.chown(new, -1, target.stat().st_gid)
            shutil.copystat(target, self._new)
        _hand_over(new, target)

    def _move_in(self, source: Path, tell: Tell) -> None:
        """Puts `source` at `target`, unless something else is there, however lately it came."""
        target = Path(self.target)
        if _identity(target) == _identity(source) or _link(source, target):
            return
        # FAT and some network file systems have no hard links: claim the name, then move in.
        target.touch(0o600, exist_ok=False)
        self.claims.append(_identity(target) or "")
        tell()
        source.replace(target)

    def _is_ours(self, path: Path) -> bool:
        return (found := _identity(path)) is not None and found in (self.filled, *self.claims)

    def _has_lock_file(self) -> bool:
        with suppress(FileNotFoundError):
            if self.lock is not None:
                return os.path.samestat(os.fstat(self.lock), self._lock_file.lstat())
        return False

    def _if_possible(self) -> AbstractContextManager[None]:
        return nullcontext() if self.strict else suppress(OSError)

    def _sync(self) -> None:
        """Keeps the steps in order through a power cut, where the file system allows it."""
        with self._if_possible():
            _sync_folder(Path(self.target).parent)


def make_folder(folder: Path) -> None:
    """Makes any missing part of it, so that it outlasts a power cut and has its parent's owner."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(0o700, exist_ok=True)
        _hand_over(folder, folder.parent)
        _sync_folder(folder.parent)


@contextmanager
def watched(files: Sequence[Staged]) -> Generator[Tell]:
    """Settles `files`, given in the order of publishing, however the block ends.

    Call the result once they are filled.
    """
    with subprocess.Popen(
        [sys.executable, "-I", "-S", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        pass_fds=[file.lock for file in files if file.lock is not None],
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
            tell()
            ready.readline()
            yield tell
        except BaseException:
            _settle(files, tell)  # If an old file cannot be restored, its folder stays.
            finish()
            raise
        finish()


def _settle(files: Sequence[Staged], tell: Tell) -> None:
    """Leaves all the new files or all the old ones. It may be cut short and run again."""
    if not all(file.is_published() for file in files):
        for file in reversed(files):
            file.withdraw(tell)
        for file in files:
            file.restore(tell)


def _clear(files: Sequence[Staged]) -> None:
    for file in files:
        shutil.rmtree(file.folder, ignore_errors=True)


def _identity(path: Path) -> str | None:
    """Survives a rename. The inode alone would not do: it is reused, and can be written over."""
    with suppress(FileNotFoundError):
        status = path.lstat()
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"


def _hand_over(file: int | Path, model: Path) -> None:
    """Gives `file` the owner of `model`, or of its folder if it is missing. That may take root."""
    status = (model if model.exists() else model.parent).stat()
    with suppress(OSError):
        os.chown(file, status.st_uid, status.st_gid)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _link(source: Path, target: Path) -> bool:
    """Makes a hard link, or returns False if the file system has none."""
    try:
        os.link(source, target)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS):
            raise
        return False
    return True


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
                _settle(files, lambda: None)
            _clear(files)
        except OSError as error:
            sys.exit(f"litepqc: cannot put the files back as they were: {error}")
        finally:
            for file in files:
                file.remove_lock_file()


if __name__ == "__main__":
    _watch()
