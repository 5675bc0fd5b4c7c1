"""Profiles: everything that leaves the results as they are."""

from dataclasses import dataclass

COUNTS = {
    "lanes": (2, 4, 8),
    "transforms": (1, 2, 3, 4),
    "keccak_cores": (1, 2),
    "port_width": (16, 32, 64, 128, 256, 512),
}


@dataclass(frozen=True)
class Profile:
    name: str
    lanes: int
    """Coefficients that move in a cycle, and the butterflies of each transform: 2, 4 or 8."""
    transforms: int
    """Polynomials that can be transformed side by side: 1 to 4."""
    keccak_cores: int
    """With 2, the public matrix has a core of its own, and is made beside the other hashing."""
    port_width: int
    """Bits in a word of the memory port: a power of two from 16 to 512."""

    @property
    def word_bits(self) -> int:
        """Bytes move through the engine in words of so many bits."""
        return 8 * self.lanes


FAST = Profile("fast", lanes=8, transforms=3, keccak_cores=2, port_width=64)
BALANCED = Profile("balanced", lanes=4, transforms=2, keccak_cores=1, port_width=32)
SMALL = Profile("small", lanes=2, transforms=1, keccak_cores=1, port_width=32)

PROFILES = {profile.name: profile for profile in (FAST, BALANCED, SMALL)}
