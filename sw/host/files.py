"""Reads the command line's input files, and writes its output files all or not at all."""

import errno
import os
import re
import stat
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from litepqc.sw.host.errors import InputError

READ_LIMIT = 2**22
"""More than the largest key, even as hex."""

_TEXT = re.compile(rb"[\t\n\r -~]{16,}")


@dataclass(frozen=True)
class File:
    """A file as the user named it with `option`. Every failure is an `InputError` naming both."""

    option: str
    name: str
    secret: bool = False

    def __str__(self) -> str:
        return f"{self.option} {self.name or repr(self.name)}"

    @property
    def path(self) -> Path:
        """Where the file is, behind any symbolic links."""
        return Path(os.path.realpath(self.name))

    def error(self, reason: str) -> InputError:
        return InputError(f"{self}: {reason}")

    @contextmanager
    def blamed(self) -> Generator[None]:
        try:
            yield
        except OSError as error:
            raise self.error(error.strerror or str(error)) from error


def is_text(data: bytes) -> bool:
    return _TEXT.fullmatch(data) is not None


def read(file: File, check_size: Callable[[int], object]) -> bytes:
    """The contents of a file or pipe. `check_size` raises an `InputError` for a wrong size."""
    with file.blamed():
        status = os.stat(file.name)  # noqa: PTH116 (a Path takes "" for ".")
        if not stat.S_ISREG(status.st_mode) and not stat.S_ISFIFO(status.st_mode):
            raise file.error(f"is {_kind(status)}, not a file")
        # O_NONBLOCK makes a pipe that nothing writes to empty, where a plain open would hang.
        with os.fdopen(os.open(file.name, os.O_RDONLY | os.O_NONBLOCK), "rb") as stream:
            os.set_blocking(stream.fileno(), True)
            data = stream.read(READ_LIMIT + 1)
    try:
        if stat.S_ISREG(status.st_mode) and len(data) > READ_LIMIT:
            check_size(status.st_size)
        if len(data) > READ_LIMIT:
            raise InputError(f"holds more than {READ_LIMIT} bytes, which no input needs")
        check_size(len(data))
    except InputError as error:
        hint = ". It looks like text, but must be raw bytes, not hex or base64"
        raise file.error(f"{error}{hint if is_text(data) else ''}") from None
    return data


class Outputs:
    """Files to write later. Making this checks them, so that no long work is done in vain."""

    def __init__(self, files: Sequence[File], inputs: Sequence[File], *, force: bool) -> None:
        self._files = files
        self._force = force
        for file in files:
            for other in inputs:
                if _same(file, other):
                    raise file.error(f"would overwrite the input {other}")
        for file, other in combinations(files, 2):
            if _same(file, other):
                raise file.error(f"is the same file as {other}")
        for file in files:
            self._check(file)
            with file.blamed(), _staging_folder(file):
                pass

    def write(self, *contents: bytes) -> None:
        """Writes every file, each in one atomic step. A failure leaves all as they were."""
        with ExitStack() as folders, ExitStack() as undo:
            staged: list[_Staged] = []
            for file, data in zip(self._files, contents, strict=True):
                self._check(file)
                with file.blamed():
                    staged.append(_Staged(file, Path(folders.enter_context(_staging_folder(file)))))
                    staged[-1].fill(data)
            for item in staged:
                undo.callback(item.undo)
                with item.file.blamed():
                    item.publish(replace=self._force)
            undo.pop_all()

    def _check(self, file: File) -> None:
        if not file.name or file.name.endswith(os.sep):
            raise file.error("needs the name of a file")
        if file.name == "-":
            raise file.error("cannot be standard output; for a file of that name, write ./-")
        with file.blamed():
            try:
                status = Path(file.name).stat()
            except FileNotFoundError:
                if not file.path.parent.is_dir():
                    raise file.error(f"the folder {file.path.parent} does not exist") from None
                if not Path(file.name).is_symlink():
                    return
            else:
                if not stat.S_ISREG(status.st_mode):
                    raise file.error(f"is {_kind(status)}, not a file")
        if not self._force:
            raise file.error("exists; use --force to overwrite it")


class _Staged:
    """A file's new contents, and later its old ones, in a private folder beside it."""

    def __init__(self, file: File, folder: Path) -> None:
        self.file = file
        self._target, self._new, self._old = file.path, folder / "new", folder / "old"
        self._status: os.stat_result | None = None

    def fill(self, data: bytes) -> None:
        mode = 0o600 if self.file.secret else 0o666
        with os.fdopen(
            os.open(self._new, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb"
        ) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        self._status = self._new.stat()

    def publish(self, *, replace: bool) -> None:
        if replace:
            with suppress(FileNotFoundError):
                _link(self._target, self._old)
            self._new.replace(self._target)
        else:
            _link(self._new, self._target)

    def undo(self) -> None:
        """Takes back as much of `publish` as has happened."""
        with suppress(OSError):
            if self._old.exists():
                self._old.replace(self._target)
            elif self._status and os.path.samestat(self._status, self._target.stat()):
                self._target.unlink()


def _link(source: Path, target: Path) -> None:
    """Puts `source` at `target`, unless something is there, however lately it came."""
    try:
        os.link(source, target)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS):
            raise
        # FAT and some network file systems have no hard links: claim the name, then move in.
        target.touch(0o600, exist_ok=False)
        try:
            source.replace(target)
        except OSError:
            target.unlink()
            raise


def _staging_folder(file: File) -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix=".litepqc-", dir=file.path.parent)


def _same(a: File, b: File) -> bool:
    try:
        return a.path.samefile(b.path)
    except OSError:
        return a.path == b.path


def _kind(status: os.stat_result) -> str:
    kinds = {stat.S_IFDIR: "a folder", stat.S_IFIFO: "a pipe", stat.S_IFSOCK: "a socket"}
    return kinds.get(stat.S_IFMT(status.st_mode), "a device")
