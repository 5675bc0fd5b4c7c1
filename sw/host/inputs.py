"""Each input of the commands: read in any form, and checked against its parameter set.

`name` is the set that the user asked for, if any.
"""

from collections.abc import Generator
from contextlib import contextmanager

from litepqc.cores.params import SEED_BYTES, ParameterSet
from litepqc.sw.host import formats, sizes
from litepqc.sw.host.contents import Contents, Form, Kind
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.files import File, read


def public_key(file: File, name: str | None) -> tuple[bytes, ParameterSet]:
    size = sizes.parameter_set(name).code.public_key_bytes if name else None
    with _opened(file, Kind.PUBLIC_KEY, _if_short(size)) as key:
        return key.data, sizes.for_public_key(len(key.data), _agreed_name(key, name))


def secret_key(file: File, name: str | None) -> tuple[bytes, str | None]:
    """The key, and its set's name if that is known before the ciphertext is."""
    with _opened(file, Kind.SECRET_KEY) as key:
        name = _agreed_name(key, name)
        sizes.sets_with_secret_key(len(key.data), name)
        return key.data, name


def ciphertext(file: File, secret_size: int, name: str | None) -> tuple[bytes, ParameterSet]:
    size = sizes.parameter_set(name).ciphertext_bytes if name else None
    with _opened(file, Kind.CIPHERTEXT, _if_short(size)) as found:
        return found.data, sizes.for_secret_key(secret_size, len(found.data), name)


def error(file: File, params: ParameterSet) -> bytes:
    """Its bytes are mostly zeros, which look like text. Its weight would show a misreading."""
    with _opened(file, Kind.ERROR, params.code.error_bytes) as found:
        sizes.check_error(found.data, params)
        return found.data


def seed(file: File) -> bytes:
    with _opened(file, Kind.SEED) as found:
        if len(found.data) != SEED_BYTES:
            raise InputError(f"the seed has {len(found.data)} bytes; expected {SEED_BYTES}")
        return found.data


def random(file: File, params: ParameterSet) -> bytes:
    with _opened(file, Kind.RANDOM) as found:
        if len(found.data) < (draw := params.code.draw_bytes):
            raise InputError(
                f"the random input has {len(found.data)} bytes; expected {draw} for each attempt "
                f"({params.name})"
            )
        return found.data


def _if_short(size: int | None) -> int | None:
    """A toy code's random bytes are so few that they may look like text by chance."""
    return size if size and size < 64 else None


@contextmanager
def _opened(file: File, kind: Kind, raw_size: int | None = None) -> Generator[Contents]:
    """An error in the block names the file, and the form if that was told from its characters.

    A file of `raw_size` is raw, whatever its bytes.
    """
    data = read(file)
    with file.blamed():
        contents = Contents(data, Form.RAW) if len(data) == raw_size else formats.decode(data, kind)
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
    wanted = sizes.parameter_set(name)
    if wanted == key.params or (key.form is Form.EXPORT and wanted.code == key.params.code):
        return name
    raise InputError(f"holds a key for {key.params.name}, but --params is {name}")
