"""A key file that hands out each of its indices once, whatever becomes of this process."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from litepqc.cores.xmss.params import ParameterSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import Draft, File, Outputs, check_readable
from litepqc.sw.host.schemes.xmss.signing_key import SigningKey


class KeyFile:
    """A file that no other litepqc can read for signing, or write, while this one has it."""

    def __init__(self, file: File, draft: Draft) -> None:
        self._file, self._draft = file, draft
        self._path = Path(draft.staged[file].target)  # A symbolic link may since have moved on.
        with file.blamed():
            self._seen = self._identity()
            self.key = SigningKey.decode(self._path.read_bytes())

    def choose_index(self, params: ParameterSet | None, skip_to: int | None) -> int:
        """The next index, or `skip_to`. It refuses a key that is not of any `params` given."""
        own, first = self.key.params, self.key.next_index
        if params not in (None, own):
            raise self._file.error(f"holds a key for {own.name}, not for {params.name}")
        if first >> own.height:
            raise self._file.error(f"is used up: all {2**own.height:,} of its indices are spent")
        if skip_to is not None and not first <= skip_to < 2**own.height:
            raise self._file.error(
                f"cannot skip to {skip_to}: the indices that it has left are {first} to "
                f"{2**own.height - 1}"
            )
        return first if skip_to is None else skip_to

    def save(self, key: SigningKey) -> None:
        """Once this returns, `key` outlasts a power cut. Until then the file is either, whole."""
        with self._file.blamed():
            if not self._path.exists() or self._identity() != self._seen:
                raise InputError("was moved or changed while it was in use, and is left as it is")
        self._draft.write(key.encode())
        with self._file.blamed():
            self.key, self._seen = key, self._identity()

    def _identity(self) -> tuple[int, ...]:
        status = self._path.stat()
        if status.st_nlink > 1:
            raise InputError("has a second name, a hard link, which would keep a spent index")
        return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def locked(file: File) -> Generator[KeyFile]:
    """Waits until no other command has the file."""
    check_readable(file)
    if not file.path.is_file():
        raise file.error("is a pipe, in which the next index cannot be saved")
    with Outputs([file], [], force=True).rewritten() as draft:
        yield KeyFile(file, draft)
