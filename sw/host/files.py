"""Reads the command line's input files, and writes its output files all or not at all."""

import os
import secrets
import stat
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryFile

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.staging import Staged, watched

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


def read(file: File) -> bytes:
    """The contents of a file or pipe."""
    limit = f"no input may have more than {READ_LIMIT}"
    with file.blamed():
        status = os.stat(file.name)  # noqa: PTH116 (a Path takes "" for ".")
        if not stat.S_ISREG(status.st_mode) and not stat.S_ISFIFO(status.st_mode):
            raise InputError(f"is {_kind(status)}, not a file")
        if status.st_size > READ_LIMIT:
            raise InputError(f"is too large: it has {status.st_size} bytes, and {limit}")
        # O_NONBLOCK makes a pipe that nothing writes to empty, where a plain open would hang.
        with os.fdopen(os.open(file.name, os.O_RDONLY | os.O_NONBLOCK), "rb") as stream:
            os.set_blocking(stream.fileno(), True)
            data = stream.read(READ_LIMIT + 1)
        if len(data) > READ_LIMIT:
            raise InputError(f"is too large: {limit} bytes")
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
            with file.blamed(), TemporaryFile(dir=file.path.parent):
                pass

    def write(self, *contents: bytes) -> None:
        """Writes every file. A failure, or a kill, leaves all of them written or all as they were.

        Public files leave first and arrive last. So not even a power cut leaves one without its
        secret, or beside another's.
        """
        pairs = sorted(zip(self._files, contents, strict=True), key=lambda pair: not pair[0].secret)
        staged = {file: self._stage(file) for file, _ in pairs}
        with watched(list(staged.values())) as filled:
            for file, data in pairs:
                self._check(file)
                with file.blamed():
                    staged[file].fill(data, 0o600 if file.secret else 0o666)
            filled()
            if self._force and len(staged) > 1:
                for file in reversed(staged):
                    with file.blamed():
                        staged[file].retire()
            for file in staged:
                with file.blamed():
                    staged[file].publish()

    def _stage(self, file: File) -> Staged:
        folder = file.path.parent / f".litepqc-{secrets.token_hex(8)}"
        return Staged(str(file.path), str(folder), replace=self._force)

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


def _same(a: File, b: File) -> bool:
    try:
        return a.path.samefile(b.path)
    except OSError:
        return a.path == b.path


def _kind(status: os.stat_result) -> str:
    kinds = {stat.S_IFDIR: "a folder", stat.S_IFIFO: "a pipe", stat.S_IFSOCK: "a socket"}
    return kinds.get(stat.S_IFMT(status.st_mode), "a device")
