"""Each input of the commands: read in any form, and checked against its parameter set.

`named` is the set that the user asked for, if any.
"""

from collections.abc import Callable, Generator, Sequence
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


def key(file: File, kind: FileKind, named: AnySet | None) -> tuple[Contents, AnySet]:
    """A key of any scheme, and its set. Its `params` are None if only its size tells that."""
    with _opened_key(file, kind, named) as found:
        if kind is FileKind.PUBLIC_KEY and _is_signers(found):
            params = signers.only_one(signers.candidates(found.data, found.params))
            return replace(found, params=params), params
        return found, matching.match(kind, len(found.data), _listed(found.params))[0]


def kem_key(
    file: File, kind: FileKind, named: AnySet | None, only: _Only = only_kem
) -> tuple[Contents, list[KemSet]]:
    """A key, and the sets that it may be of, with the plain one first."""
    with _opened_key(file, kind, named) as found:
        sets, size = _listed(found.params), len(found.data)
        for params in sets or matching.alike(kind, size):
            only(params)  # Nobody is asked to name a set that the command would then refuse.
        return found, [*map(only_kem, matching.match(kind, size, sets))]


def secret_key_among(file: File, sets: Sequence[KemSet]) -> tuple[bytes, list[KemSet]]:
    """A secret key of any KEM, and those of `sets` that it may be of, which may be none."""
    kind = FileKind.SECRET_KEY
    with _opened(file, kind, []) as found:
        size = len(found.data)
        owners = _listed(found.params) or matching.alike(kind, size)
        codes = {each.code_name for each in owners or matching.match(kind, size, sets)}
        return found.data, [each for each in sets if each.code_name in codes]


def ciphertext(file: File, sets: Sequence[AnySet]) -> tuple[bytes, AnySet]:
    """The ciphertext, and the first of `sets` that has its size."""
    with _opened(file, FileKind.CIPHERTEXT, sets) as found:
        if found.params and found.params.plain not in (each.plain for each in sets):
            raise InputError(f"holds a ciphertext for {found.params.name}, not for {sets[0].name}")
        return found.data, matching.match(FileKind.CIPHERTEXT, len(found.data), sets)[0]


def key_and_signature(
    pk: File, file: File, named: AnySet | None, message: bytes
) -> tuple[Contents, bytes, SignerSet]:
    """A public key, a signature without any copy of `message` after it, and the set of both."""
    with _opened_key(pk, FileKind.PUBLIC_KEY, named) as key:
        sets = signers.candidates(key.data, key.params)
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
    file: File, named: SignerSet | None, state_folder: Path | None = None
) -> AbstractContextManager[HeldKey]:
    """One that has an index is locked, and has its record in `state_folder` or else the user's."""
    if signer := _signer_of_key_file(file, named):
        return signer.locked(file, state_folder)
    kind, sets = FileKind.SECRET_KEY, signers.without_index(signers.supported_sets())
    with _opened(file, kind, _listed(named) or sets) as found:
        params = only_signer(agreed) if (agreed := _agreed_set(found, kind, named)) else None
        return nullcontext(signers.plain_key(found.data, params, sets))


def checked(file: File, kind: FileKind, params: AnySet) -> bytes:
    """Any input of a known set. It needs only the set's sizes."""
    with _opened(file, kind, [params]) as found:
        matching.check(kind, found.data, params, found.form)
        return found.data


def _signer_of_key_file(file: File, named: SignerSet | None) -> SignerConventions[Any] | None:
    """The signer that has a form of file for its keys' indices, if `file` is to be read so."""
    size = file.path.stat().st_size if file.path.is_file() else 0
    asked = [signer_of(named)] if named else signers.all_signers()
    if not (named or matching.research_sets_with(FileKind.SECRET_KEY, size)):
        asked = [each for each in asked if not each.scheme.research]
    by_magic = {each.key_file_magic: each for each in asked if each.key_file_magic}
    if len(asked) == len(by_magic) == 1:
        return asked[0]
    start = read(file) if file.path.is_file() else b""  # A pipe can be read only once.
    return next((each for magic, each in by_magic.items() if start.startswith(magic)), None)


def _is_signers(key: Contents) -> bool:
    if key.params:
        return isinstance(key.params, SignerSet)
    return any(matching.is_near(len(key.data), size) for size in signers.key_sizes())


def _listed(params: AnySet | None) -> list[AnySet]:
    return [params] if params else []


@contextmanager
def _opened_key(file: File, kind: FileKind, named: AnySet | None) -> Generator[Contents]:
    """Its `params` are those that the user or the file names, if either does."""
    with _opened(file, kind, _listed(named)) as found:
        yield replace(found, params=_agreed_set(found, kind, named))


@contextmanager
def _opened(file: File, kind: FileKind, sets: Sequence[AnySet]) -> Generator[Contents]:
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


def _agreed_set(key: Contents, kind: FileKind, named: AnySet | None) -> AnySet | None:
    if key.params and named and not _may_be_named(key.params, named, key.form, kind):
        raise InputError(f"holds a key for {key.params.name}, but --params is {named.name}")
    if key.params and not named:
        matching.unnamed([key.params])
    return named or key.params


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
