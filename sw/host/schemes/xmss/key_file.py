"""A key file that hands out each of its indices once, whatever becomes of this process."""

from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from litepqc.cores.scheme import SignerSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import File, Outputs, check_readable
from litepqc.sw.host.schemes.held_key import HeldKey
from litepqc.sw.host.schemes.xmss import record
from litepqc.sw.host.schemes.xmss.label import Name
from litepqc.sw.host.schemes.xmss.signing_key import SigningKey


class KeyFile(HeldKey):
    """A file and its record, which no other litepqc can sign with or write until `locks` end."""

    def __init__(self, file: File, locks: ExitStack, state_folder: Path | None) -> None:
        self._file = file
        self._draft = locks.enter_context(Outputs([file], [], force=True).rewritten())
        self._path = Path(self._draft.staged[file].target)  # A symbolic link may have moved on.
        with file.blamed():
            self._seen = self._identity()
            self.stored = SigningKey.decode(self._path.read_bytes())
        self.params, name = self.stored.params, Name.of(self.stored.public_key)
        self._record = locks.enter_context(record.locked(self.stored.params, name, state_folder))

    def choose_index(self, params: SignerSet | None, skip_to: int | None) -> int:
        """The first unspent index, or `skip_to`."""
        if params and params != self.params:
            raise self._file.error(f"holds a key for {self.params.name}, not for {params.name}")
        return self._record.choose_index(self.stored.next_index, skip_to, self._file.error)

    def spend(self, index: int) -> None:
        """Once this returns, neither the file nor a copy of it hands out `index` again."""
        self._record.save(index + 1)
        self.save(self.stored.at(index + 1))

    def save(self, key: SigningKey) -> None:
        """Once this returns, `key` outlasts a power cut. Until then the file is either, whole."""
        with self._file.blamed():
            if not self._path.exists() or self._identity() != self._seen:
                raise InputError("was moved or changed while it was in use, and is left as it is")
        self._draft.write(key.encode())
        with self._file.blamed():
            self.stored, self._seen = key, self._identity()

    def _identity(self) -> tuple[int, ...]:
        status = self._path.stat()
        if status.st_nlink > 1:
            raise InputError("has a second name, a hard link, which would keep a spent index")
        return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def locked(file: File, state_folder: Path | None = None) -> Generator[KeyFile]:
    """Waits until no other command has the key. `state_folder` stands in for the user's."""
    check_readable(file)
    if not file.path.is_file():
        raise file.error("is a pipe, in which the next index cannot be saved")
    with ExitStack() as locks:
        yield KeyFile(file, locks, state_folder)
