"""Finds a parameter set by its name, and checks what only this scheme has."""

from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches

from litepqc.cores.mceliece.params import CODES, HASH_BYTES, PARAMETER_SETS, ParameterSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind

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


def explain_size(kind: FileKind, size: int, params: ParameterSet) -> str | None:
    code = params.code
    if kind is FileKind.CIPHERTEXT and size == code.syndrome_bytes + HASH_BYTES:
        confirming = with_confirmation(params).name
        return (
            f"It is {HASH_BYTES} bytes too long: it may be from {confirming}, or from round "
            f"3 of the standard. To decapsulate either, name the set {confirming}"
        )
    round_2 = code in CODES.values() and size == code.secret_key_bytes - _ROUND_2_LACKS
    if kind is FileKind.SECRET_KEY and round_2:
        return (
            f"It is {_ROUND_2_LACKS} bytes too short for {params.name}: it may be from "
            "round 2 of the standard, whose keys are not supported"
        )
    if kind is FileKind.SECRET_KEY and size == code.secret_key_bytes + code.public_key_bytes:
        return (
            "It may be followed by a public key, of which it holds no copy to compare: give only "
            f"the key's first {code.secret_key_bytes} bytes"
        )
    return None


def with_confirmation(params: ParameterSet) -> ParameterSet:
    form = "pcf" if params.semi_systematic else "pc"
    return replace(params, name=params.code_name + form, confirm=True)
