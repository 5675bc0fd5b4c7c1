"""Names for profiles that a user or a search has made."""

from dataclasses import replace

from litepqc.cores.scheme import Profile
from litepqc.soc.toolchain.cache import digest


def labelled(profile: Profile, label: str) -> Profile:
    """`profile`, with a name that has a hash of its settings.

    So a device that reports the name has these very settings, and none passes for a named profile.
    """
    return replace(profile, name=f"{label}-{digest([replace(profile, name='')])[:6]}")
