"""Classic McEliece, as the host's shared code sees it."""

from collections.abc import Collection

from litepqc.cores.engine.contract import WIDEST_PORT
from litepqc.cores.mceliece.params import PARAMETER_SETS, ParameterSet
from litepqc.cores.mceliece.profiles import PROFILES, Profile
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.schemes.mceliece import parameter_sets
from litepqc.sw.host.schemes.scheme import Scheme

_MAX_SETTING = 2**13  # No code is longer, so nothing wider could be kept busy.


class McEliece(Scheme[ParameterSet, Profile]):
    title = "Classic McEliece"
    set_type, sets = ParameterSet, PARAMETER_SETS
    profile_type, profiles = Profile, PROFILES

    def claims(self, name: str) -> bool:
        return "mceliece" in name.lower() or "=" in name

    def find_set(self, name: str) -> ParameterSet:
        return parameter_sets.parameter_set(name)

    def check_count(self, key: str, count: int) -> None:
        most = WIDEST_PORT if key == "port_width" else _MAX_SETTING
        if not (0 < count <= most and count.bit_count() == 1):
            raise InputError(f"{key} must be a power of two from 1 to {most}, not {count}")

    def check_profile(self, profile: Profile, given: Collection[str]) -> None:
        """A wider port rules out key generation, so a file must ask for one and not inherit it."""
        if "port_width" not in given and not profile.port_fits_strip:
            raise InputError(
                f"port_width is {profile.port_width}: set it to strip ({profile.strip}) or less"
            )
