"""Profiles: everything that leaves the results as they are."""

from dataclasses import dataclass

from litepqc.cores.engine.contract import check_counts

COUNTS = {
    "butterflies": (2, 4, 8, 16),
    "lanes": (2, 4, 8),
    "port_width": (16, 32, 64, 128, 256, 512),
}


@dataclass(frozen=True)
class Profile:
    name: str
    butterflies: int
    """Those of the transform: 2, 4, 8 or 16."""
    lanes: int
    """Coefficients that are moved, multiplied and rounded in a cycle: 2, 4 or 8."""
    port_width: int
    """Bits in a word of the memory port: a power of two from 16 to 512."""

    def check(self) -> None:
        """Raises a `ValueError` for a setting that the cores do not have."""
        check_counts(self, COUNTS)
        if self.lanes > self.butterflies:
            raise ValueError(f"lanes={self.lanes} needs at least as many butterflies")


FAST = Profile("fast", butterflies=16, lanes=4, port_width=64)
SMALL = Profile("small", butterflies=4, lanes=2, port_width=32)

PROFILES = {profile.name: profile for profile in (FAST, SMALL)}
