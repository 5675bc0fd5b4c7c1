"""Profiles: everything that leaves the results as they are."""

from dataclasses import dataclass

from litepqc.cores.engine.kem_interface import PORT_WIDTHS

COUNTS = {"multipliers": (1, 2, 3, 4), "port_width": PORT_WIDTHS}


@dataclass(frozen=True)
class Profile:
    name: str
    multipliers: int
    """Products modulo p that can be made side by side: 1 to 4."""
    port_width: int = 32
    """Bits in a word of the memory port: a power of two from 16 to 512."""


FAST, BALANCED, SMALL = Profile("fast", 4), Profile("balanced", 2), Profile("small", 1)

PROFILES = {profile.name: profile for profile in (FAST, BALANCED, SMALL)}
