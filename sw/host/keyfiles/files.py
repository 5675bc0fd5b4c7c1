"""Reads the command line's input files, and writes its output files all or not at all."""

import errno
import io
import mmap
import os
import secrets
import select
import stat
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.staging import Bytes, Staged, Tell, watched

READ_LIMIT = 2**25
"""Room for the largest key as spaced hex in UTF-16, or for a log that exports it many times."""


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

    @property
    def mode(self) -> int:
        return 0o600 if self.secret else 0o666

    def error(self, reason: str) -> InputError:
        return InputError(f"{self}: {reason}")

    @contextmanager
    def blamed(self) -> Generator[None]:
        try:
            yield
        except OSError as error:
            raise self.error(error.strerror or str(error)) from error
        except InputError as error:
            raise self.error(str(error)) from None


@dataclass(frozen=True)
class Loaded(File):
    """A file that has been read, so that several readers can try even a pipe."""

    data: bytes = field(default=b"", repr=False)


def loaded(file: File) -> Loaded:
    return Loaded(file.option, file.name, file.secret, read(file))


def name_of_path(value: object) -> str | None:
    """What a string or a path holds, or None if `value` can be the name of no file."""
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    return name if isinstance(name, str) and "\0" not in name else None


def check_readable(file: File, *, any_size: bool = False) -> None:
    """Finds what it can of the reasons why `read` would fail, and takes nothing from a pipe."""
    with file.blamed():
        status = os.stat(file.name)  # noqa: PTH116 (a Path takes "" for ".")
        if not stat.S_ISREG(status.st_mode) and not stat.S_ISFIFO(status.st_mode):
            raise InputError(f"is {_kind(status)}, not a file")
        if status.st_size > READ_LIMIT and not any_size:
            raise InputError(f"is too large: it has {status.st_size} bytes, and {_limit()}")
        if not os.access(file.name, os.R_OK):
            raise InputError(os.strerror(errno.EACCES))


def read(file: File) -> bytes:
    """The contents of a file or pipe."""
    if isinstance(file, Loaded):
        return file.data
    check_readable(file)
    with streamed(file) as stream, file.blamed():
        if len(data := stream.read(READ_LIMIT + 1)) > READ_LIMIT:
            raise InputError(f"is too large: {_limit()} bytes")
    return data


@contextmanager
def streamed(file: File) -> Generator[BinaryIO]:
    """A file or pipe of any length, open for reading. It waits for a named pipe's writer."""
    check_readable(file, any_size=True)
    # A plain open would wait as well, but also for ever on a pipe that its writer has filled
    # and left, such as /dev/stdin may be.
    with file.blamed():
        descriptor = os.open(file.name, os.O_RDONLY | os.O_NONBLOCK)
    with os.fdopen(descriptor, "rb") as stream:
        select.select([stream], [], [])
        os.set_blocking(descriptor, True)
        yield stream


def peeked(stream: BinaryIO) -> tuple[bytes, BinaryIO]:
    """The start of `stream`, up to one byte over `READ_LIMIT`, and a stream that has it all."""
    start = stream.read(READ_LIMIT + 1)
    if len(start) <= READ_LIMIT:
        return start, io.BytesIO(start)
    return start, io.BufferedReader(_Joined(io.BytesIO(start), stream))


class _Joined(io.RawIOBase):
    def __init__(self, first: BinaryIO, second: BinaryIO) -> None:
        self._first, self._second = first, second

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401
        data = self._first.read(len(buffer)) or self._second.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def mapped(*paths: Path) -> Generator[list[Bytes]]:
    """The contents of files that we have made, which may be too large to read into memory."""
    with ExitStack() as stack:
        files = (stack.enter_context(path.open("rb")) for path in paths)
        yield [
            stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            for file in files
        ]


class Outputs:
    """Files to write later. Making this checks them, so that no long work is done in vain."""

    def __init__(self, files: Sequence[File], inputs: Sequence[File], *, force: bool) -> None:
        self.files = files
        self._force = force
        for file in files:
            for other in inputs:
                if _identity(file) == _identity(other):
                    raise file.error(f"would overwrite the input {other}")
        firsts: dict[object, File] = {}
        for file in files:
            if (first := firsts.setdefault(_identity(file), file)) is not file:
                raise first.error(f"is the same file as {file}")
        probed: set[Path] = set()
        for file in files:
            self._check(file)
            if (folder := file.path.parent) not in probed:
                with file.blamed(), TemporaryFile(dir=folder):
                    probed.add(folder)

    def write(self, *contents: Bytes) -> None:
        """Writes every file. A failure, or a kill, leaves all of them written or all as they were.

        Public files leave first and arrive last. So not even a power cut leaves one without its
        secret, or beside another's.
        """
        with self._begun() as draft:
            draft.write(*contents)

    @contextmanager
    def streamed(self) -> Generator[BinaryIO]:
        """The only file, to be written in pieces. It appears only if the block ends well."""
        with self._begun() as draft:
            [(file, staged)] = draft.staged.items()
            try:
                with staged.filling(file.mode) as stream:
                    yield stream
            except OSError:
                with file.blamed():
                    raise
            self._check(file)
            draft.publish()

    @contextmanager
    def reserved(self, *sizes: int) -> Generator["Draft"]:
        """Holds room on the disk for files of these sizes, and keeps other writers from them."""
        with self._begun() as draft:
            for (file, staged), size in zip(draft.staged.items(), sizes, strict=True):
                self._check(file)
                with file.blamed():
                    staged.reserve(size, file.mode)
            yield draft

    def rewritten(self) -> AbstractContextManager["Draft"]:
        """For files whose state must never go back. Each write is locked and synced, or fails."""
        return self._begun(strict=True)

    @contextmanager
    def _begun(self, *, strict: bool = False) -> Generator["Draft"]:
        staged = {file: self._stage(file, strict) for file in self.files}
        with ExitStack() as stack:
            for file in sorted(staged, key=lambda file: file.path):  # One order, so no deadlock.
                with file.blamed():
                    stack.enter_context(staged[file].locked())
            tell = stack.enter_context(watched([staged[file] for file in _secrets_first(staged)]))
            yield Draft(staged, tell, self._check)

    def _stage(self, file: File, strict: bool) -> Staged:
        folder = file.path.parent / f".litepqc-{secrets.token_hex(8)}"
        return Staged(str(file.path), str(folder), replace=self._force, strict=strict)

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
                    raise InputError(f"the folder {file.path.parent} does not exist") from None
                if not Path(file.name).is_symlink():
                    return
            else:
                if not stat.S_ISREG(status.st_mode):
                    raise InputError(f"is {_kind(status)}, not a file")
        if not self._force:
            raise file.error("exists; use --force to overwrite it")


@dataclass(frozen=True)
class Draft:
    """The files of an `Outputs`, while this process alone may write them."""

    staged: dict[File, Staged]
    tell: Tell
    check: Callable[[File], None]

    @property
    def is_written(self) -> bool:
        """True from the moment that the last file appears, even if `write` is then interrupted."""
        return all(staged.is_published() for staged in self.staged.values())

    def write(self, *contents: Bytes) -> None:
        data = dict(zip(self.staged, contents, strict=True))
        for file in _secrets_first(self.staged):
            self.check(file)
            with file.blamed():
                self.staged[file].fill(data[file], file.mode)
        self.publish()

    def publish(self) -> None:
        """Moves the files into place, once they are all filled."""
        order = _secrets_first(self.staged)
        self.tell()
        for file in reversed(order):
            if len(order) > 1 and self.staged[file].replace:
                with file.blamed():
                    self.staged[file].retire()
        for file in order:
            with file.blamed():
                self.staged[file].publish(self.tell)


def _limit() -> str:
    return f"no input may have more than {READ_LIMIT}"


def _secrets_first(files: Iterable[File]) -> list[File]:
    return sorted(files, key=lambda file: not file.secret)


def _identity(file: File) -> object:
    """What all names of one file have in common."""
    try:
        status = file.path.stat()
    except OSError:
        return file.path
    return status.st_dev, status.st_ino


def _kind(status: os.stat_result) -> str:
    kinds = {stat.S_IFDIR: "a folder", stat.S_IFIFO: "a pipe", stat.S_IFSOCK: "a socket"}
    return kinds.get(stat.S_IFMT(status.st_mode), "a device")
