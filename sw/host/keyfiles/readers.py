"""Each input of the commands: read in any form, and checked against its parameter set.

`name` is the set that the user asked for, if any.
"""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from litepqc.cores.scheme import AnySet, KemSet, SignerSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import formats
from litepqc.sw.host.keyfiles.contents import Contents
from litepqc.sw.host.keyfiles.file_kinds import FileKind, Form
from litepqc.sw.host.keyfiles.files import File, read
from litepqc.sw.host.schemes import (
    find_set,
    kem_of,
    matching,
    only_kem,
    only_signer,
    signer_of,
    signers,
)
from litepqc.sw.host.schemes.conventions import SignerConventions
from litepqc.sw.host.schemes.held_key import HeldKey

_Only = Callable[[AnySet], object]
"""Refuses a set that the command has no use for."""
_ANOTHER_MESSAGE = "If a message follows the signature, it is not the one that --message gives"


def key(file: File, kind: FileKind, name: str | None) -> tuple[Contents, str | None]:
    """A key of any scheme, and its set's name if the user or the file gives that."""
    with _opened(file, kind, matching.candidates(name)) as found:
        name = _agreed_name(found, kind, name)
        if kind is FileKind.PUBLIC_KEY and _is_signers(found.data, name):
            return found, signers.only_one(signers.candidates(found.data, name)).name
        matching.sets_with_key(kind, len(found.data), name)
        return found, name


def public_key(file: File, name: str | None, only: _Only = only_kem) -> tuple[Contents, KemSet]:
    found, name = _kem_key(file, FileKind.PUBLIC_KEY, name, only)
    return found, matching.for_public_key(len(found.data), name)


def secret_key(file: File, name: str | None, only: _Only = only_kem) -> tuple[bytes, str | None]:
    found, name = _kem_key(file, FileKind.SECRET_KEY, name, only)
    return found.data, name


def ciphertext(file: File, secret_size: int, name: str | None) -> tuple[bytes, AnySet]:
    return ciphertext_among(file, matching.sets_with_secret_key(secret_size, name))


def ciphertext_among(file: File, sets: list[AnySet]) -> tuple[bytes, AnySet]:
    """The ciphertext, and the first of `sets` that has its size."""
    with _opened(file, FileKind.CIPHERTEXT, sets) as found:
        if found.params and found.params.plain not in (each.plain for each in sets):
            raise InputError(f"holds a ciphertext for {found.params.name}, not for {sets[0].name}")
        return found.data, matching.match(FileKind.CIPHERTEXT, len(found.data), sets)[0]


def key_and_signature(
    pk: File, file: File, name: str | None, message: bytes
) -> tuple[Contents, bytes, SignerSet]:
    """A public key, a signature without any copy of `message` after it, and the set of both."""
    with _opened(pk, FileKind.PUBLIC_KEY, matching.candidates(name)) as key:
        sets = signers.candidates(key.data, _agreed_name(key, FileKind.PUBLIC_KEY, name))
    alone = {each.signature_bytes for each in sets}
    joined = {size + len(message) for size in alone}
    found = _read(file, FileKind.SIGNATURE, alone | joined)
    signature = found.data.removesuffix(message) if len(found.data) in joined else found.data
    with pk.blamed():
        signers.check_supported(sets, len(signature))
    with _blamed(file, found):
        try:
            return key, signature, signers.with_signature(sets, len(signature))
        except InputError as error:
            if len(signature) < min(alone):
                raise
            raise InputError(f"{error}. {_ANOTHER_MESSAGE}") from None


def signing_key(
    file: File, named: SignerSet | None, records: Path | None = None
) -> AbstractContextManager[HeldKey]:
    """One that has a state is locked. `records` then stands in for the state folder."""
    if keeper := _keeper(file, named):
        return keeper.locked(file, records)
    kind, sets = FileKind.SECRET_KEY, signers.without_index(signers.supported_sets())
    with _opened(file, kind, [named] if named else [*sets]) as found:
        name = _agreed_name(found, kind, named.name if named else None)
        sets = [only_signer(find_set(name))] if name else sets
        return nullcontext(signers.plain_key(found.data, sets))


def _keeper(file: File, named: SignerSet | None) -> SignerConventions[Any] | None:
    """The signer to read `file` as a key file of its own form, unless it holds a plain key."""
    asked = [signer_of(named)] if named else signers.all_signers()
    keepers = {each.key_file_magic: each for each in asked if each.key_file_magic}
    if len(asked) == len(keepers) == 1:
        return asked[0]
    start = read(file) if file.path.is_file() else b""  # A pipe can be read only once.
    return next((each for magic, each in keepers.items() if start.startswith(magic)), None)


def error(file: File, params: AnySet) -> bytes:
    return checked(file, FileKind.ERROR, params)


def seed(file: File, params: AnySet | None = None) -> bytes:
    return checked(file, FileKind.SEED, params or matching.told_by_sizes()[0])


def random(file: File, params: AnySet) -> bytes:
    return checked(file, FileKind.RANDOM, params)


def checked(file: File, kind: FileKind, params: AnySet) -> bytes:
    """Any input of a known set. It needs only the set's sizes."""
    with _opened(file, kind, [params]) as found:
        matching.check(kind, found.data, params)
        return found.data


def _kem_key(
    file: File, kind: FileKind, name: str | None, only: _Only
) -> tuple[Contents, str | None]:
    with _opened(file, kind, matching.candidates(name)) as found:
        name = _agreed_name(found, kind, name)
        # Nobody is asked to name a set that the command would then refuse.
        for params in matching.candidates(name) or matching.alike(kind, len(found.data)):
            only(params)
        matching.sets_with_key(kind, len(found.data), name)
        return found, name


def _is_signers(public_key: bytes, name: str | None) -> bool:
    if name:
        return isinstance(find_set(name), SignerSet)
    return any(matching.is_near(len(public_key), size) for size in signers.key_sizes())


@contextmanager
def _opened(file: File, kind: FileKind, sets: list[AnySet] | None = None) -> Generator[Contents]:
    sizes = matching.expected(kind, sets)
    if kind is FileKind.PUBLIC_KEY and (not sets or isinstance(sets[0], SignerSet)):
        sizes |= signers.key_sizes()
    found = _read(file, kind, sizes)
    with _blamed(file, found):
        if kind is FileKind.SECRET_KEY:
            found = replace(found, data=matching.without_public_key(found.data, sets))
        yield found


def _read(file: File, kind: FileKind, sizes: set[int]) -> Contents:
    unread = [read(file)]  # Handed over whole, so that `decode` can free it.
    with file.blamed():
        return formats.decode(unread.pop(), kind, sizes)


@contextmanager
def _blamed(file: File, contents: Contents) -> Generator[None]:
    """An error in the block names the file, and the form if that was told from its characters."""
    with file.blamed():
        try:
            yield
        except InputError as error:
            if contents.form in (Form.HEX, Form.BASE64):
                raise InputError(f"read as {contents.form}, {error}") from None
            raise


def _agreed_name(key: Contents, kind: FileKind, name: str | None) -> str | None:
    if key.params is None or name is None:
        return key.params.name if key.params else name
    if _may_be_named(key.params, find_set(name), key.form, kind):
        return name
    raise InputError(f"holds a key for {key.params.name}, but --params is {name}")


def _may_be_named(own: AnySet, wanted: AnySet, form: Form, kind: FileKind) -> bool:
    """An identifier fixes how a key was made, and which ciphertexts a public key's owner expects.

    A secret key also serves those of round 3. An export shows only the console's form at the time.
    """
    if own.plain != wanted.plain or form is Form.EXPORT:
        return own.plain == wanted.plain
    if kind is FileKind.SECRET_KEY:
        of_round_3 = kem_of(only_kem(own)).of_round_3
        return of_round_3(own) == of_round_3(wanted)
    return own == wanted
