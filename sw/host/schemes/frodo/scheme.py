"""FrodoKEM, as the host's shared code sees it."""

from collections.abc import Collection
from difflib import get_close_matches

from litepqc.cores.frodo.params import PARAMETER_SETS, TOY_SETS, ParameterSet
from litepqc.cores.frodo.profiles import PROFILES, Profile
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.schemes.scheme import Scheme

_BY_LOWER_CASE = {name.lower(): params for name, params in (PARAMETER_SETS | TOY_SETS).items()}
_COUNTS = {
    "multipliers": (8, 16, 32, 64, 128),
    "keccak_cores": (1, 2, 4),
    "aes_rounds": (1, 2, 5, 10),
    "port_width": (16, 32, 64, 128, 256, 512),
}


class Frodo(Scheme[ParameterSet, Profile]):
    title = "FrodoKEM"
    set_type, sets = ParameterSet, PARAMETER_SETS
    profile_type, profiles = Profile, PROFILES

    def claims(self, name: str) -> bool:
        return "frodo" in name.lower()

    def find_set(self, name: str) -> ParameterSet:
        if params := _BY_LOWER_CASE.get(name.lower()):
            return params
        guesses = get_close_matches(name.lower(), map(str.lower, PARAMETER_SETS), cutoff=0.9)
        hint = f" (did you mean {_BY_LOWER_CASE[guesses[0]].name}?)" if guesses else ""
        plain = (params.name for params in PARAMETER_SETS.values() if not params.ephemeral)
        raise InputError(
            f"unknown parameter set {name!r}{hint}; FrodoKEM's sets are {', '.join(plain)}, "
            "each also with the prefix e"
        )

    def check_count(self, key: str, count: int) -> None:
        *most, last = _COUNTS[key]
        if count not in _COUNTS[key]:
            raise InputError(f"{key} must be {', '.join(map(str, most))} or {last}, not {count}")

    def check_profile(self, profile: Profile, given: Collection[str]) -> None:
        try:
            for params in PARAMETER_SETS.values():
                profile.tile(params.lattice)
        except ValueError as error:
            raise InputError(str(error)) from None
