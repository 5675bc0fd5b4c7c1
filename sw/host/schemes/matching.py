"""Tells the parameter set from the sizes of keys and ciphertexts, and checks inputs against one."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import TypeVar

from litepqc.cores.scheme import AnySet, KemSet
from litepqc.cores.schemes import SCHEMES, scheme_of
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.contents import key_bytes
from litepqc.sw.host.keyfiles.file_kinds import FileKind, Form
from litepqc.sw.host.known_answers.cases import Drbg
from litepqc.sw.host.schemes import (
    all_conventions,
    conventions_for,
    conventions_of,
    find_set,
    first_scheme,
)

_Set = TypeVar("_Set", bound=AnySet)

_KEYS = (FileKind.PUBLIC_KEY, FileKind.SECRET_KEY)
_SIZED = (*_KEYS, FileKind.CIPHERTEXT, FileKind.SIGNATURE)
_FOR_NIST = (
    "for NIST's random generator: to make its keys, "
    "run `litepqc kat --params SET --file FILE` on the .req file"
)


def named_sets() -> list[AnySet]:
    """Those of the standards, and the toys."""
    return [params for each in all_conventions() for params in each.named.values()]


def told_by_sizes() -> list[AnySet]:
    return without_research(params for each in all_conventions() for params in each.told_by_sizes)


def without_research(sets: Iterable[_Set]) -> list[_Set]:
    return [params for params in sets if not scheme_of(params).research]


def unnamed(sets: Sequence[_Set]) -> list[_Set]:
    """Those of `sets` that may be chosen for the user. It is an error if that leaves none."""
    if (allowed := without_research(sets)) or not sets:
        return allowed
    raise InputError(
        f"{scheme_of(sets[0]).title} is a research scheme, which is never assumed; "
        f"if you mean it, name its set with --params {sets[0].name}"
    )


def research_sets_with(kind: FileKind, size: int) -> list[AnySet]:
    return _with_size(kind, size, (each for each in named_sets() if scheme_of(each).research))


def _standard_sets() -> list[AnySet]:
    return without_research(each for scheme in SCHEMES.values() for each in scheme.sets.values())


def _standard_kems() -> list[AnySet]:
    return [params for params in _standard_sets() if isinstance(params, KemSet)]


def served_by(codes: Iterable[str]) -> list[AnySet]:
    """The forms of each code that a device has an engine for."""
    named = named_sets()
    forms = {code: [params for params in named if params.code_name == code] for code in codes}
    return [params for code in forms for params in forms[code] or [find_set(code)]]


def with_told_forms(sets: Iterable[AnySet]) -> list[AnySet]:
    """`sets`, with all of its scheme that sizes tell in the place of any that is among those."""
    pairs = ((params, conventions_of(params).told_by_sizes) for params in sets)
    return [each for params, told in pairs for each in (told if params.plain in told else [params])]


def sizes(kind: FileKind, params: AnySet) -> set[int]:
    """Those that a key, a ciphertext or a signature may have. A secret key may be its seed."""
    may_be_seed = kind is FileKind.SECRET_KEY and conventions_of(params).seed_is_key
    return {key_bytes(kind, params), *[params.seed_bytes] * may_be_seed}


def is_seed(key: bytes, params: AnySet) -> bool:
    """Whether this is a seed that stands for its secret key."""
    return conventions_of(params).seed_is_key and len(key) == params.seed_bytes


def match(kind: FileKind, size: int, sets: Sequence[AnySet] | None) -> list[AnySet]:
    """One or more of `sets`, or else of those that sizes tell, with such a key or ciphertext."""
    if matches := _fitting(kind, size, sets) if sets else _with_size(kind, size, told_by_sizes()):
        return matches
    if not sets:
        raise InputError(_untold(kind, size))
    if not (possible := [params for params in sets if key_bytes(kind, params)]):
        raise InputError(_lack(kind, sets[0]))
    raise InputError(_wrong_size(kind, size, possible))


def alike(kind: FileKind, size: int) -> list[AnySet]:
    """The standard KEMs, or failing those the others, that have a key of this size."""
    kems = [params for params in named_sets() if isinstance(params, KemSet)]
    return _fitting(kind, size, _standard_kems()) or _fitting(kind, size, kems)


def is_near(size: int, right: int) -> bool:
    """Whether a file of `size` bytes looks like one of the `right` size that has been damaged."""
    return 16 * abs(size - right) < right


def without_public_key(data: bytes, sets: Sequence[AnySet] | None) -> bytes:
    """A secret key alone. oqs-provider puts the public key after it."""
    for params in sets or _standard_kems():
        size = key_bytes(FileKind.SECRET_KEY, params)
        joined = len(data) == size + params.public_key_bytes
        if joined and conventions_of(params).public_key_in(data[:size], params):
            check_halves(data[:size], data[size:], params)
            return data[:size]
    return data


def check_halves(secret_key: bytes, public_key: bytes, params: AnySet) -> None:
    if conventions_of(params).public_key_in(secret_key, params) not in (None, public_key):
        raise InputError("the public key after its secret key is not the one inside that key")


def expected(kind: FileKind, sets: Sequence[AnySet] | None = None) -> set[int]:
    """The sizes that an input has in `sets`, or else those that it is assumed to have."""
    assumed = conventions_for(first_scheme()).told_by_sizes
    sets = sets or (named_sets() if kind in _KEYS else assumed)
    if kind is FileKind.SEED:
        return {params.seed_bytes for params in sets}
    if kind in _SIZED:
        return {size for params in sets for size in sizes(kind, params)}
    return {size for params in sets for size in conventions_of(params).input_sizes(kind, params)}


def check(kind: FileKind, data: bytes, params: AnySet, form: Form = Form.RAW) -> None:
    if kind is FileKind.SEED:
        _check_seed(len(data), params, form)
    elif kind in _SIZED:
        match(kind, len(data), [params])
    else:
        conventions_of(params).check_input(kind, data, params)


def _check_seed(size: int, params: AnySet, form: Form) -> None:
    may_be_nists = size == Drbg.SEED_BYTES and isinstance(params, KemSet)
    if may_be_nists and form is Form.KNOWN_ANSWER:  # The set's own seed may be as long.
        raise InputError(f"holds a seed {_FOR_NIST}")
    if size != params.seed_bytes:
        problem = f"the seed has {size} bytes; expected {params.seed_bytes} ({params.name})"
        hint = f". A seed of {size} bytes may be {_FOR_NIST}" if may_be_nists else ""
        raise InputError(problem + hint)


def _lack(kind: FileKind, params: AnySet) -> str:
    if kind is FileKind.SECRET_KEY:
        return f"only sign reads a secret key of {params.name}, since a copy repeats its indices"
    return f"{params.name} has no {kind}"


def _with_size(kind: FileKind, size: int, sets: Iterable[AnySet]) -> list[AnySet]:
    return [params for params in sets if size and key_bytes(kind, params) == size]


def _fitting(kind: FileKind, size: int, sets: Iterable[AnySet]) -> list[AnySet]:
    return [params for params in sets if size and size in sizes(kind, params)]


def _untold(kind: FileKind, size: int) -> str:
    """Why sizes tell no set for this key."""
    owners = [params for other in _SIZED for params in _with_size(other, size, _standard_sets())]
    sets = alike(kind, size) or research_sets_with(kind, size)
    if sets := without_research(sets) if owners else sets:
        *most, last = (params.name for params in sets)
        doubt = (
            f"whether it is for {', '.join(most)} or {last}" if most else f"that it is for {last}"
        )
        return (
            f"the {kind} has {size} bytes, which does not tell {doubt}; name its set with --params"
        )
    kems = _standard_kems()
    owners += [each for each in kems if conventions_of(each).explain_size(kind, size, each)]
    near = [params for params in kems if is_near(size, key_bytes(kind, params))]
    schemes = {scheme_of(params) for params in owners or near or kems}
    problem = _wrong_size(kind, size, [each for each in kems if scheme_of(each) in schemes])
    # A toy's key is so short that it often has the size of a ciphertext by chance.
    first = first_scheme()
    shortest = min(key_bytes(key, each) for key in _KEYS for each in first.sets.values())
    is_short = size < shortest // 2
    if (is_short or not owners) if first in schemes else (is_short and not owners):
        return f"{problem}. A toy code or one of your own must be named with --params"
    return problem


def _wrong_size(kind: FileKind, size: int, sets: Sequence[AnySet]) -> str:
    names: dict[int, str] = {}
    for params in sets:
        names.setdefault(key_bytes(kind, params), params.name)
    wanted = " or ".join(f"{count} ({name})" for count, name in names.items())
    problem = f"the {kind} has {size} bytes" + (f"; expected {wanted}" if wanted else "")
    return f"{problem}. {hint}" if (hint := _hint(kind, size, sets)) else problem


def _hint(kind: FileKind, size: int, sets: Sequence[AnySet]) -> str | None:
    """What else has `size` bytes, when it is not of that `kind` in any of `sets`."""
    for params in sets:
        if reason := conventions_of(params).explain_size(kind, size, params):
            return reason
    owners: dict[tuple[str, FileKind], str] = {}  # Of a code's forms, the first stands for all.
    for other, scheme in product(_SIZED, SCHEMES.values()):
        found = _with_size(other, size, scheme.sets.values())
        if len(found) == len(scheme.sets):
            owners[scheme.name, other] = f"a {other} of {scheme.title}"
            continue
        for params in found:
            owners.setdefault((params.code_name, other), f"a {other} of {params.name}")
    return f"That is the size of {' or '.join(owners.values())}" if owners else None
