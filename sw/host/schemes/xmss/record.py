"""The indices that this user's keys have spent, kept where no copy of a key can rewind them.

Keys of different sets that come from one seed share their one-time keys, and so must share a count.
No public key shows its secret seed, so all the keys that have one PUB_SEED are in one file.
"""

import hashlib
import zlib
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

from litepqc.cores.xmss.params import PARAMETER_SETS, TOY_SETS, ParameterSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.files import Draft, File, Outputs
from litepqc.sw.host.keyfiles.staging import make_folder
from litepqc.sw.host.schemes.xmss.label import Name

_Counts = dict[tuple[ParameterSet, str], int]
"""The next index of each key, by its set and its root."""
_SETS = PARAMETER_SETS | TOY_SETS


class Record:
    """That of one key, while no other litepqc of this user can sign with any copy of it."""

    def __init__(self, params: ParameterSet, name: Name, counts: _Counts, draft: Draft) -> None:
        self._params, self._root = params, name.root.hex()
        self._counts, self._draft = counts, draft

    @property
    def knows_key(self) -> bool:
        return bool(self._related())

    def choose_index(
        self, own: int, skip_to: int | None, refusal: Callable[[str], InputError]
    ) -> int:
        """The index to sign with, for a key that takes its next to be `own`."""
        related, count = self._related(), 2**self._params.height
        for other, _ in related:
            if _clash(other, self._params):
                raise refusal(
                    f"has the seed of a key of {other.name}, and would repeat that key's one-time "
                    "keys at any index; make a key from another seed"
                )
        recorded = max(related.values(), default=0)
        if own > recorded:
            self.save(own)
        first, why = own, ""
        if recorded > own:
            first, why = recorded, ", counting those that a copy of it or its seed has spent"
        if first >= count:
            raise refusal(f"is used up: all {count:,} of its indices are spent{why}")
        if skip_to is not None and not first <= skip_to < count:
            raise refusal(
                f"cannot skip to {skip_to}: it can only skip forward, and the indices that it has "
                f"left are {first} to {count - 1}{why}"
            )
        return first if skip_to is None else skip_to

    def save(self, next_index: int) -> None:
        """Once this returns, it outlasts a power cut."""
        counts = self._counts | {(self._params, self._root): next_index}
        with _needed():
            self._draft.write(_encode(counts))
        self._counts = counts

    def _related(self) -> _Counts:
        """Within a set, another root shows that the secret seed is another too."""
        return {
            (params, root): count
            for (params, root), count in self._counts.items()
            if params != self._params or root == self._root
        }


@contextmanager
def locked(params: ParameterSet, name: Name, folder: Path | None = None) -> Generator[Record]:
    """Waits until no other command has the record, in the user's state folder unless in another."""
    folder = folder or user_state_path("litepqc") / "xmss"
    file = File("file", str(folder / hashlib.sha256(name.public_seed).hexdigest()), secret=True)
    with ExitStack() as stack:
        stored = None
        with _needed():
            with File("folder", str(folder)).blamed():
                if not folder.is_absolute():
                    raise InputError("would depend on the working folder")
                make_folder(folder)
            draft = stack.enter_context(Outputs([file], [], force=True).rewritten())
            with file.blamed(), suppress(FileNotFoundError):
                stored = file.path.read_bytes()
        yield Record(params, name, {} if stored is None else _decode(stored, file), draft)


def _clash(a: ParameterSet, b: ParameterSet) -> bool:
    """Whether they put different indices, or the roots of different trees, under one leaf."""
    return min(a.layers, b.layers) > 1 and a.tree_height != b.tree_height


@contextmanager
def _needed() -> Generator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            f"cannot keep the record of spent indices: {error}. Make the folder writable, or set "
            "XDG_STATE_HOME to another that lasts, and copy any litepqc/xmss of the old one into it"
        ) from error


def _encode(counts: _Counts) -> bytes:
    lines = (f"{params.name} {root} {count}\n" for (params, root), count in counts.items())
    body = "".join(lines).encode()
    return body + f"crc32 {zlib.crc32(body):08x}\n".encode()


def _decode(data: bytes, file: File) -> _Counts:
    with suppress(KeyError, ValueError):
        rows = map(str.split, data.decode().splitlines()[:-1])
        counts = {(_SETS[name], root): int(count) for name, root, count in rows}
        if counts and _encode(counts) == data:
            return counts
    raise InputError(
        f"the record of this key's spent indices is damaged. Delete {file.name}, and then sign "
        "with --skip-to an index above all that the key, its copies and its seed have used"
    )
