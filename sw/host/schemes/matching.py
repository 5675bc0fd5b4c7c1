"""Tells the parameter set from the sizes of keys and ciphertexts, and checks inputs against one.

`name` is the set that the user or a file has named, if either has.
"""

from collections.abc import Iterable, Sequence

from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind, key_bytes
from litepqc.sw.host.known_answers.records import Drbg
from litepqc.sw.host.schemes import (
    SCHEMES,
    AnySet,
    KemSet,
    SignerSet,
    find_set,
    kem_of,
    only_kem,
    only_signer,
    scheme_of,
)

TOLD_BY_SIZES: list[AnySet] = [params for scheme in SCHEMES for params in scheme.told_by_sizes]

_STANDARD: list[AnySet] = [params for scheme in SCHEMES for params in scheme.sets.values()]
NAMED: list[AnySet] = [
    params for scheme in SCHEMES for params in (*scheme.sets.values(), *scheme.toys.values())
]
_SIZED = (FileKind.PUBLIC_KEY, FileKind.SECRET_KEY, FileKind.CIPHERTEXT, FileKind.SIGNATURE)

SIGNERS: list[AnySet] = [params for params in NAMED if isinstance(params, SignerSet)]

GENERATORS_SEED = (
    "for NIST's random generator: to make its keys, "
    "run `litepqc kat --params SET --file FILE` on the .req file"
)


def candidates(name: str | None) -> list[AnySet] | None:
    return None if name is None else [find_set(name)]


def served_by(codes: Iterable[str]) -> list[AnySet]:
    """The forms of each code that a device has an engine for."""
    forms = {code: [params for params in NAMED if params.code_name == code] for code in codes}
    return [params for code in forms for params in forms[code] or [find_set(code)]]


def signer_among(codes: Sequence[str]) -> SignerSet:
    """The set of a device's engine for signatures."""
    sets = [params for params in SIGNERS if params.code_name in codes]
    if not sets:
        raise DeviceError(f"the device was built for {' and '.join(codes)}, and cannot sign")
    return only_signer(sets[0])


def for_verifying(public_key: bytes, name: str | None) -> list[AnySet]:
    """The set called `name`, or else those that the key may be of."""
    sets = [only_signer(find_set(name))] if name else SIGNERS
    if len(public_key) != sets[0].public_key_bytes and not name:
        sets = sets[:1]  # All have one size, so one stands for them in the error.
    match(FileKind.PUBLIC_KEY, len(public_key), sets)
    return scheme_of(sets[0]).sets_of_key(public_key, sets)


def with_told_forms(sets: Iterable[AnySet]) -> list[AnySet]:
    """`sets`, but sizes are left to tell those that they can."""
    return [
        each
        for params in sets
        for each in (TOLD_BY_SIZES if params.plain in TOLD_BY_SIZES else [params])
    ]


def for_public_key(size: int, name: str | None = None) -> KemSet:
    """The set called `name`, or else the plain set, whose public keys have `size` bytes."""
    return only_kem(match(FileKind.PUBLIC_KEY, size, candidates(name))[0])


def for_secret_key(secret_size: int, ciphertext_size: int, name: str | None = None) -> AnySet:
    """The set called `name`, or else the first, that has these two sizes."""
    return match(FileKind.CIPHERTEXT, ciphertext_size, sets_with_secret_key(secret_size, name))[0]


def sets_with_secret_key(size: int, name: str | None = None) -> list[AnySet]:
    return sets_with_key(FileKind.SECRET_KEY, size, name)


def sets_with_key(kind: FileKind, size: int, name: str | None = None) -> list[AnySet]:
    return match(kind, size, candidates(name))


def match(kind: FileKind, size: int, sets: Sequence[AnySet] | None) -> list[AnySet]:
    """One or more of `sets`, or else of those that sizes tell, with such a key or ciphertext."""
    asked = sets or TOLD_BY_SIZES
    if not (possible := [params for params in asked if key_bytes(kind, params)]):
        raise InputError(_lack(kind, asked[0]))
    if matches := _with_size(kind, size, possible):
        return matches
    if not sets and (alike := _with_size(kind, size, _STANDARD) or _with_size(kind, size, NAMED)):
        *most, last = (params.name for params in alike)
        raise InputError(
            f"the {kind} has {size} bytes, which does not tell whether it is for "
            f"{', '.join(most)} or {last}; name its set with --params"
        )
    names: dict[int, str] = {}
    for params in possible:
        names.setdefault(key_bytes(kind, params), params.name)
    wanted = " or ".join(f"{count} ({name})" for count, name in names.items())
    problem = f"the {kind} has {size} bytes; expected {wanted}"
    hint = _hint(kind, size, possible) or (None if sets else "A code of your own must be named")
    raise InputError(f"{problem}. {hint}" if hint else problem)


def expected(kind: FileKind, sets: Sequence[AnySet] | None = None) -> set[int]:
    """The sizes that an input has in `sets`, or else in those that sizes tell."""
    sets = sets or TOLD_BY_SIZES
    if kind is FileKind.SEED:
        return {params.seed_bytes for params in sets}
    if kind in _SIZED:
        return {key_bytes(kind, params) for params in sets}
    return {size for params in sets for size in kem_of(only_kem(params)).input_sizes(kind, params)}


def check(kind: FileKind, data: bytes, params: AnySet) -> None:
    if kind is FileKind.SEED:
        _check_seed(len(data), params)
    elif kind in _SIZED:
        match(kind, len(data), [params])
    else:
        kem_of(only_kem(params)).check_input(kind, data, params)


def _check_seed(size: int, params: AnySet) -> None:
    if size == params.seed_bytes:
        return
    problem = f"the seed has {size} bytes; expected {params.seed_bytes} ({params.name})"
    if size == Drbg.SEED_BYTES:
        problem += f". A seed of {size} bytes may be {GENERATORS_SEED}"
    raise InputError(problem)


def _lack(kind: FileKind, params: AnySet) -> str:
    if kind is FileKind.SECRET_KEY:
        return f"only sign reads a secret key of {params.name}, since a copy repeats its indices"
    return f"{params.name} has no {kind}"


def _with_size(kind: FileKind, size: int, sets: Iterable[AnySet]) -> list[AnySet]:
    return [params for params in sets if size and key_bytes(kind, params) == size]


def _hint(kind: FileKind, size: int, sets: Sequence[AnySet]) -> str | None:
    """What else has `size` bytes, when it is not of that `kind` in any of `sets`."""
    for params in sets:
        if reason := scheme_of(params).explain_size(kind, size, params):
            return reason
    owners: dict[tuple[str, FileKind], str] = {}  # Of a code's forms, the first stands for all.
    for other in _SIZED:
        for params in _with_size(other, size, _STANDARD):
            owners.setdefault((params.code_name, other), f"a {other} of {params.name}")
    return f"That is the size of {' or '.join(owners.values())}" if owners else None
