"""Finds the parameter set from its name, or from the sizes of keys and ciphertexts."""

from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches

from litepqc.cores.mceliece.params import (
    CODES,
    HASH_BYTES,
    PARAMETER_SETS,
    SEED_BYTES,
    ParameterSet,
)
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind, key_bytes

_NIST_SEED_BYTES = 48
_ROUND_2_LACKS = 40  # Bytes of a secret key: the seed and the pivots.


def parameter_set(name: str) -> ParameterSet:
    if name in PARAMETER_SETS:
        return PARAMETER_SETS[name]
    if "=" in name:
        from litepqc.sw.host.schemes.mceliece.own_codes import find_set  # FLINT is slow to import.

        try:
            return find_set(name)
        except ValueError as error:
            raise InputError(f"there is no code {name!r}: {error}") from None
    spelled_out = "mceliece" + name.lower().removeprefix("mceliece")
    guesses = get_close_matches(spelled_out, PARAMETER_SETS, cutoff=0.9)
    hint = f" (did you mean {guesses[0]}?)" if guesses else ""
    raise InputError(
        f"unknown parameter set {name!r}{hint}; the sets are {', '.join(CODES)}, each also with "
        "the suffix f, pc or pcf; or give a code as in m=11,t=50,n=2048"
    )


def sizes_only(name: str) -> ParameterSet:
    """The same, but a code of the user's own has no F(y), so that no search is needed."""
    if "=" in name:
        from litepqc.sw.host.schemes.mceliece.own_codes import outline  # FLINT is slow to import.

        with suppress(ValueError):  # A wrong name is explained below, and starts no search.
            return outline(name)
    return parameter_set(name)


def unless_standard(code_name: str) -> str | None:
    """The name to assume for a device's code. The sizes of files tell only the standard's sets."""
    return None if code_name in CODES else code_name


def for_public_key(size: int, name: str | None = None) -> ParameterSet:
    """The set called `name`, or else the plain set, whose public keys have `size` bytes."""
    return sets_with_key(FileKind.PUBLIC_KEY, size, name)[0]


def for_secret_key(secret_size: int, ciphertext_size: int, name: str | None = None) -> ParameterSet:
    """The set called `name`, or else the plain or `pc` set, that has these two sizes."""
    sets = sets_with_secret_key(secret_size, name)
    return _match("ciphertext", ciphertext_size, sets, lambda p: p.ciphertext_bytes)[0]


def sets_with_secret_key(size: int, name: str | None = None) -> list[ParameterSet]:
    """One or more sets to which a secret key of `size` bytes may belong."""
    return sets_with_key(FileKind.SECRET_KEY, size, name)


def sets_with_key(kind: FileKind, size: int, name: str | None = None) -> list[ParameterSet]:
    return _match(kind, size, candidates(name), lambda params: key_bytes(kind, params))


def expected(kind: FileKind, sets: list[ParameterSet] | None = None) -> set[int]:
    """The sizes that an input has in `sets`, or else in the standard's. Random input has none."""
    sets = sets or candidates(None)
    match kind:
        case FileKind.PUBLIC_KEY | FileKind.SECRET_KEY:
            return {key_bytes(kind, params) for params in sets}
        case FileKind.CIPHERTEXT:
            return {params.ciphertext_bytes for params in sets}
        case FileKind.ERROR:
            return {params.code.error_bytes for params in sets}
        case FileKind.SEED:
            return {SEED_BYTES}
        case FileKind.RANDOM:
            return set()


def check(kind: FileKind, data: bytes, params: ParameterSet) -> None:
    match kind:
        case FileKind.SEED:
            check_seed(data)
        case FileKind.RANDOM:
            check_random(data, params)
        case FileKind.ERROR:
            check_error(data, params)
        case _:
            _match(kind, len(data), [params], lambda params: expected(kind, [params]).pop())


def check_error(error: bytes, params: ParameterSet) -> None:
    """Raises an `InputError` unless `error` has n bits, of which t are ones."""
    code, bits = params.code, int.from_bytes(error, "little")
    if len(error) != code.error_bytes:
        problem = f"{len(error)} bytes; expected {code.error_bytes}"
    elif bits >> code.n:
        problem = f"a one in its padding, after bit {code.n - 1}"
    elif bits.bit_count() != code.t:
        problem = f"weight {bits.bit_count()}; expected {code.t}"
    else:
        return
    raise InputError(f"the error vector has {problem} ({params.name})")


def check_seed(seed: bytes) -> None:
    problem = f"the seed has {len(seed)} bytes; expected {SEED_BYTES}"
    if len(seed) == _NIST_SEED_BYTES:
        raise InputError(
            f"{problem}. A seed of {_NIST_SEED_BYTES} bytes is for NIST's random generator: to "
            "make its keys, run `litepqc kat --params SET --file FILE` on the .req file"
        )
    if len(seed) != SEED_BYTES:
        raise InputError(problem)


def check_random(random: bytes, params: ParameterSet) -> None:
    if len(random) < (draw := params.code.draw_bytes):
        raise InputError(
            f"the random input has {len(random)} bytes; expected {draw} for each attempt "
            f"({params.name})"
        )


def candidates(name: str | None) -> list[ParameterSet]:
    """An `f` set differs from its twin only in key generation, so the twin stands for both."""
    if name is not None:
        return [parameter_set(name)]
    return [params for params in PARAMETER_SETS.values() if not params.semi_systematic]


def _match(
    what: str, size: int, sets: list[ParameterSet], size_of: Callable[[ParameterSet], int]
) -> list[ParameterSet]:
    if matches := [params for params in sets if size_of(params) == size]:
        return matches
    names: dict[int, str] = {}
    for params in sets:
        names.setdefault(size_of(params), params.name)
    expected = " or ".join(f"{count} ({name})" for count, name in names.items())
    raise InputError(f"the {what} has {size} bytes; expected {expected}{_hint(what, size, sets)}")


def _hint(what: str, size: int, sets: list[ParameterSet]) -> str:
    """What else has `size` bytes, when it is not the `what` of any of `sets`."""
    for params in sets:
        code = params.code
        if what == "ciphertext" and size == code.syndrome_bytes + HASH_BYTES:
            confirming = params.name.removesuffix("f") + ("pcf" if params.semi_systematic else "pc")
            return (
                f". It is {HASH_BYTES} bytes too long: it may be from {confirming}, or from round "
                f"3 of the standard. To decapsulate either, name the set {confirming}"
            )
        round_2 = code in CODES.values() and size == code.secret_key_bytes - _ROUND_2_LACKS
        if what == "secret key" and round_2:
            return (
                f". It is {_ROUND_2_LACKS} bytes too short for {params.name}: it may be from "
                "round 2 of the standard, whose keys are not supported"
            )
    owners = [
        f"a {kind} of {params.name}"
        for params in candidates(None)
        for kind, count in {
            "public key": params.code.public_key_bytes,
            "secret key": params.code.secret_key_bytes,
            "ciphertext": params.ciphertext_bytes,
        }.items()
        if count == size and (kind == "ciphertext" or not params.confirm)
    ]
    if owners:
        return f". That is the size of {' or '.join(owners)}"
    if len({params.code for params in sets}) > 1:
        return ". A code of your own must be named"
    return ""
