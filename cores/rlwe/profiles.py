"""Profiles: everything that leaves the results as they are."""

from dataclasses import dataclass

from litepqc.cores.engine.kem_interface import PORT_WIDTHS

COUNTS = {"lanes": (1, 2, 4), "port_width": PORT_WIDTHS}


@dataclass(frozen=True)
class Profile:
    name: str
    lanes: int
    """Coefficients that the multiplier takes in a cycle: 1, 2 or 4."""
    port_width: int = 32
    """Bits in a word of the memory port: a power of two from 16 to 512."""


FAST, BALANCED, SMALL = Profile("fast", 4), Profile("balanced", 2), Profile("small", 1)

PROFILES = {profile.name: profile for profile in (FAST, BALANCED, SMALL)}
