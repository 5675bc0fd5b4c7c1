"""Finds a parameter set by its name."""

from contextlib import suppress
from difflib import get_close_matches

from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, ParameterSet
from litepqc.sw.host.errors import InputError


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
