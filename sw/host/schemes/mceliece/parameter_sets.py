"""Finds a parameter set by its name."""

from difflib import get_close_matches

from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, ParameterSet
from litepqc.sw.host.errors import InputError


def parameter_set(name: str, *, search: bool = True) -> ParameterSet:
    """Without a `search`, a code of the user's own has its sizes, but no F(y)."""
    if name in PARAMETER_SETS:
        return PARAMETER_SETS[name]
    if "=" in name:
        from litepqc.sw.host.schemes.mceliece.own_codes import find_set  # FLINT is slow to import.

        try:
            return find_set(name, search=search)
        except ValueError as error:
            raise InputError(f"there is no code {name!r}: {error}") from None
    spelled_out = "mceliece" + name.lower().removeprefix("mceliece")
    guesses = get_close_matches(spelled_out, PARAMETER_SETS, cutoff=0.9)
    hint = f" (did you mean {guesses[0]}?)" if guesses else ""
    raise InputError(
        f"unknown parameter set {name!r}{hint}; the sets are {', '.join(CODES)}, each also with "
        "the suffix f, pc or pcf; or give a code as in m=11,t=50,n=2048"
    )
