"""Each input of the commands: read in any form, and checked against its parameter set.

`name` is the set that the user asked for, if any.
"""

from collections.abc import Generator
from contextlib import contextmanager

from litepqc.cores.mceliece.params import ParameterSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import formats
from litepqc.sw.host.keyfiles.file_kinds import Contents, FileKind, Form
from litepqc.sw.host.keyfiles.files import File, read
from litepqc.sw.host.schemes.mceliece import parameter_sets


def key(file: File, kind: FileKind, name: str | None) -> tuple[bytes, str | None]:
    """The key, and its set's name if the user or the file gives that."""
    with _opened(file, kind, parameter_sets.candidates(name)) as found:
        name = _agreed_name(found, name)
        parameter_sets.sets_with_key(kind, len(found.data), name)
        return found.data, name


def public_key(file: File, name: str | None) -> tuple[bytes, ParameterSet]:
    data, name = key(file, FileKind.PUBLIC_KEY, name)
    return data, parameter_sets.for_public_key(len(data), name)


def secret_key(file: File, name: str | None) -> tuple[bytes, str | None]:
    return key(file, FileKind.SECRET_KEY, name)


def ciphertext(file: File, secret_size: int, name: str | None) -> tuple[bytes, ParameterSet]:
    with _opened(
        file, FileKind.CIPHERTEXT, parameter_sets.sets_with_secret_key(secret_size, name)
    ) as found:
        return found.data, parameter_sets.for_secret_key(secret_size, len(found.data), name)


def error(file: File, params: ParameterSet) -> bytes:
    return checked(file, FileKind.ERROR, params)


def seed(file: File) -> bytes:
    with _opened(file, FileKind.SEED) as found:
        parameter_sets.check_seed(found.data)
        return found.data


def random(file: File, params: ParameterSet) -> bytes:
    return checked(file, FileKind.RANDOM, params)


def checked(file: File, kind: FileKind, params: ParameterSet) -> bytes:
    """Any input of a known set. It needs only the set's sizes."""
    with _opened(file, kind, [params]) as found:
        parameter_sets.check(kind, found.data, params)
        return found.data


@contextmanager
def _opened(
    file: File, kind: FileKind, sets: list[ParameterSet] | None = None
) -> Generator[Contents]:
    """An error in the block names the file, and the form if that was told from its characters."""
    unread = [read(file)]  # Handed over whole, so that `decode` can free it.
    with file.blamed():
        contents = formats.decode(unread.pop(), kind, parameter_sets.expected(kind, sets))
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
    wanted = parameter_sets.parameter_set(name)
    if wanted == key.params or (key.form is Form.EXPORT and wanted.code == key.params.code):
        return name
    raise InputError(f"holds a key for {key.params.name}, but --params is {name}")
