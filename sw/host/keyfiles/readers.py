"""Each input of the commands: read in any form, and checked against its parameter set.

`name` is the set that the user asked for, if any.
"""

from collections.abc import Generator
from contextlib import contextmanager

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import formats
from litepqc.sw.host.keyfiles.file_kinds import Contents, FileKind, Form
from litepqc.sw.host.keyfiles.files import File, read
from litepqc.sw.host.schemes import AnySet, KemSet, find_set, matching, scheme_of


def key(file: File, kind: FileKind, name: str | None) -> tuple[bytes, str | None]:
    """The key, and its set's name if the user or the file gives that."""
    with _opened(file, kind, matching.candidates(name)) as found:
        name = _agreed_name(found, name)
        sets = matching.sets_with_key(kind, len(found.data), name)
        if kind is FileKind.PUBLIC_KEY:
            scheme_of(sets[0]).sets_of_key(found.data, sets)
        return found.data, name


def public_key(file: File, name: str | None) -> tuple[bytes, KemSet]:
    data, name = key(file, FileKind.PUBLIC_KEY, name)
    return data, matching.for_public_key(len(data), name)


def secret_key(file: File, name: str | None) -> tuple[bytes, str | None]:
    return key(file, FileKind.SECRET_KEY, name)


def ciphertext(file: File, secret_size: int, name: str | None) -> tuple[bytes, AnySet]:
    return ciphertext_among(file, matching.sets_with_secret_key(secret_size, name))


def ciphertext_among(file: File, sets: list[AnySet]) -> tuple[bytes, AnySet]:
    """The ciphertext, and the first of `sets` that has its size."""
    with _opened(file, FileKind.CIPHERTEXT, sets) as found:
        if found.params and found.params.plain not in (each.plain for each in sets):
            raise InputError(f"holds a ciphertext for {found.params.name}, not for {sets[0].name}")
        return found.data, matching.match(FileKind.CIPHERTEXT, len(found.data), sets)[0]


def key_and_signature(pk: File, file: File, name: str | None) -> tuple[bytes, bytes, AnySet]:
    """A public key, a signature, and the one set that both can be of."""
    with _opened(pk, FileKind.PUBLIC_KEY, matching.candidates(name) or matching.SIGNERS) as key:
        sets = matching.for_verifying(key.data, _agreed_name(key, name))
    with _opened(file, FileKind.SIGNATURE, sets) as found:
        return key.data, found.data, matching.match(FileKind.SIGNATURE, len(found.data), sets)[0]


def error(file: File, params: AnySet) -> bytes:
    return checked(file, FileKind.ERROR, params)


def seed(file: File, params: AnySet | None = None) -> bytes:
    return checked(file, FileKind.SEED, params or matching.TOLD_BY_SIZES[0])


def random(file: File, params: AnySet) -> bytes:
    return checked(file, FileKind.RANDOM, params)


def checked(file: File, kind: FileKind, params: AnySet) -> bytes:
    """Any input of a known set. It needs only the set's sizes."""
    with _opened(file, kind, [params]) as found:
        matching.check(kind, found.data, params)
        return found.data


@contextmanager
def _opened(file: File, kind: FileKind, sets: list[AnySet] | None = None) -> Generator[Contents]:
    """An error in the block names the file, and the form if that was told from its characters."""
    unread = [read(file)]  # Handed over whole, so that `decode` can free it.
    with file.blamed():
        contents = formats.decode(unread.pop(), kind, matching.expected(kind, sets))
        try:
            yield contents
        except InputError as error:
            if contents.form in (Form.HEX, Form.BASE64):
                raise InputError(f"read as {contents.form}, {error}") from None
            raise


def _agreed_name(key: Contents, name: str | None) -> str | None:
    """An identifier fixes the form too. An export shows only the console's form at the time."""
    if key.params is None or name is None:
        return key.params.name if key.params else name
    wanted = find_set(name)
    if wanted == key.params or (key.form is Form.EXPORT and wanted.plain == key.params.plain):
        return name
    raise InputError(f"holds a key for {key.params.name}, but --params is {name}")
