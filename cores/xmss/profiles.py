"""Profiles: everything that decides only cycles and area."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    name: str
    lanes: int
    """Compressors of SHA-256, from 1 to 67. A leaf's 67 chains take ⌈67 / lanes⌉ waves."""
    port_width: int
    """Bits in a word of the memory port: a power of two from 16 to 256."""


FAST = Profile("fast", lanes=34, port_width=32)
BALANCED = Profile("balanced", lanes=17, port_width=32)
SMALL = Profile("small", lanes=8, port_width=32)

PROFILES = {profile.name: profile for profile in (FAST, BALANCED, SMALL)}
