"""Tells a signer's set from the identifier in its public key, and from a signature's size.

An identifier may stand for several sets, and some or all of them may be unsupported.
"""

from collections.abc import Sequence

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.schemes import SCHEMES, SignerSet, find_set, matching, only_signer, scheme_of
from litepqc.sw.host.schemes.scheme import Unsupported

Candidate = SignerSet | Unsupported

UNSUPPORTED: list[Unsupported] = [each for scheme in SCHEMES for each in scheme.unsupported]
KNOWN: list[Candidate] = [*map(only_signer, matching.SIGNERS), *UNSUPPORTED]
KEY_SIZES = {each.public_key_bytes for each in KNOWN}


def candidates(
    public_key: bytes, name: str | None, among: Sequence[Candidate] = KNOWN
) -> list[Candidate]:
    """The set called `name`, or else the one or more that the key may be of."""
    named = only_signer(find_set(name)) if name else None
    expected = named or _supported(among)[0]
    identifier = scheme_of(expected).identifier_in(public_key)
    shape = identifier, len(public_key)
    found = [each for each in among if (each.identifier, each.public_key_bytes) == shape]
    if named and named in found:
        return [named]
    if found and not (named and _supported(found)):
        return found
    matching.match(FileKind.PUBLIC_KEY, len(public_key), [expected])
    whose = named.name if named else f"any such key of {scheme_of(expected).title}"
    others = f", but of {_listed(found)}" if found else ""
    raise InputError(f"the public key's identifier, {identifier}, is not that of {whose}{others}")


def only_one(sets: Sequence[Candidate]) -> SignerSet:
    """The set of a key that has these candidates, and no signature to choose between them."""
    if not (supported := _supported(sets)):
        raise InputError(f"the public key is of {_listed(sets)}")
    if len(sets) > 1:
        raise InputError(
            f"the public key does not tell whether it is for {_listed(sets)}; "
            "name its set with --params"
        )
    return supported[0]


def check_supported(sets: Sequence[Candidate], signature_size: int) -> None:
    """Refuses a key whose candidates, or else those with such a signature, are all unsupported."""
    told = [each for each in sets if each.signature_bytes == signature_size] or sets
    if not _supported(told):
        only_one(told)


def with_signature(sets: Sequence[Candidate], size: int) -> SignerSet:
    """The one of a key's candidates whose signatures have `size` bytes."""
    check_supported(sets, size)
    try:
        return only_signer(matching.match(FileKind.SIGNATURE, size, _supported(sets))[0])
    except InputError as error:
        if others := [each for each in sets if isinstance(each, Unsupported)]:
            raise InputError(f"{error}. The key may also be of {_listed(others)}") from None
        raise


def _supported(sets: Sequence[Candidate]) -> list[SignerSet]:
    return [each for each in sets if not isinstance(each, Unsupported)]


def _listed(sets: Sequence[Candidate]) -> str:
    """The unsupported ones come last."""
    count = len(sets) - len(_supported(sets))
    remark = {0: "", 1: ", which is not supported"}.get(count, ", which are not supported")
    return " or ".join(each.name for each in sets) + remark
