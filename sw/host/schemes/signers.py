"""Tells a signer's set from the identifier in its public key, and from a signature's size.

An identifier may stand for several sets, and some or all of them may be unsupported.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from litepqc.cores.scheme import AnySet, SignerSet
from litepqc.cores.schemes import scheme_of
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.schemes import all_conventions, matching, only_signer, signer_of
from litepqc.sw.host.schemes.conventions import SignerConventions, Unsupported
from litepqc.sw.host.schemes.held_key import PlainKey

Candidate = SignerSet | Unsupported


def all_signers() -> list[SignerConventions[Any]]:
    return [each for each in all_conventions() if isinstance(each, SignerConventions)]


def unsupported_sets() -> list[Unsupported]:
    return [each for signer in all_signers() for each in signer.unsupported]


def supported_sets() -> list[SignerSet]:
    return [params for signer in all_signers() for params in signer.named.values()]


def key_sizes() -> set[int]:
    return {each.public_key_bytes for each in _assumable()}


def _assumable() -> list[Candidate]:
    return [*matching.without_research(supported_sets()), *unsupported_sets()]


def indices(params: SignerSet) -> int:
    """How many signatures a key can make, or 0 if it has no index."""
    return signer_of(params).scheme.indices(params) or 0


def without_index(sets: Iterable[SignerSet]) -> list[SignerSet]:
    return [params for params in sets if not indices(params)]


def served_by(codes: Sequence[str]) -> list[SignerSet]:
    return [params for params in supported_sets() if params.code_name in codes]


def only_one_of(codes: Sequence[str]) -> SignerSet:
    """The set of a device's engine for signatures."""
    if not (sets := served_by(codes)):
        raise DeviceError(f"the device was built for {' and '.join(codes)}, and cannot sign")
    if len(sets := matching.unnamed(sets)) > 1:
        raise InputError(f"the device can sign for {_listed(sets)}; name the set with --params")
    return sets[0]


def plain_key(secret: bytes, named: SignerSet | None, sets: Sequence[SignerSet]) -> PlainKey:
    """The key, for the set that is `named`, or else for the one of `sets` that has its size."""
    sized = matching.match(FileKind.SECRET_KEY, len(secret), [named] if named else sets)
    found = [*map(only_signer, sized if named else matching.unnamed(sized))]
    return PlainKey(only_one(found, FileKind.SECRET_KEY), secret)


def candidates(
    public_key: bytes, params: AnySet | None, among: Sequence[Candidate] = ()
) -> list[Candidate]:
    """`params` if that is given, or else the one or more that the key may be of."""
    named = only_signer(params) if params else None
    among = among or [*_assumable(), *([named] if named and scheme_of(named).research else [])]
    sized = [each for each in among if each.public_key_bytes == len(public_key)]
    if not (named or sized):
        matching.unnamed(matching.research_sets_with(FileKind.PUBLIC_KEY, len(public_key)))
    found = [each for each in sized if _has_identifier(public_key, each)]
    expected = named or (_supported(sized) or _supported(among))[0]
    if named and named in found:
        return [named]
    if found and not (named and _supported(found)):
        return found
    matching.match(FileKind.PUBLIC_KEY, len(public_key), [expected])
    whose = named.name if named else f"any such key of {scheme_of(expected).title}"
    identifier = signer_of(expected).identifier_in(public_key)
    others = f", but of {_listed(found)}" if found else ""
    raise InputError(f"the public key's identifier, {identifier}, is not that of {whose}{others}")


def only_one(sets: Sequence[Candidate], kind: FileKind = FileKind.PUBLIC_KEY) -> SignerSet:
    """The set of a key that has these candidates, and no signature to choose between them."""
    if not (supported := _supported(sets)):
        raise InputError(f"the {kind} is of {_listed(sets)}")
    if len(sets) > 1:
        raise InputError(
            f"the {kind} does not tell whether it is for {_listed(sets)}; "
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
        found = matching.match(FileKind.SIGNATURE, size, _supported(sets))
    except InputError as error:
        if others := [each for each in sets if isinstance(each, Unsupported)]:
            raise InputError(f"{error}. The key may also be of {_listed(others)}") from None
        raise
    return only_one([*map(only_signer, found)])


def _has_identifier(public_key: bytes, candidate: Candidate) -> bool:
    signer = signer_of(candidate.like if isinstance(candidate, Unsupported) else candidate)
    return signer.identifier_in(public_key) in (None, getattr(candidate, "identifier", None))


def _supported(sets: Sequence[Candidate]) -> list[SignerSet]:
    return [each for each in sets if not isinstance(each, Unsupported)]


def _listed(sets: Sequence[Candidate]) -> str:
    """The unsupported ones come last."""
    count = len(sets) - len(_supported(sets))
    remark = {0: "", 1: ", which is not supported"}.get(count, ", which are not supported")
    return " or ".join(each.name for each in sets) + remark
