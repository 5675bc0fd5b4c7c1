"""Profiles: everything that leaves the results as they are."""

from dataclasses import dataclass

from litepqc.cores.frodo.params import SIDE, Lattice

MOST_LANES = 4
COUNTS = {
    "multipliers": (8, 16, 32, 64, 128),
    "keccak_cores": (1, 2, 4),
    "aes_rounds": (1, 2, 5, 10),
    "port_width": (16, 32, 64, 128, 256, 512),
}


def _check_count(key: str, count: int) -> None:
    """Raises a `ValueError` unless that setting of a profile can have this `count`."""
    *most, last = COUNTS[key]
    if count not in COUNTS[key]:
        raise ValueError(f"{key} must be {', '.join(map(str, most))} or {last}, not {count}")


@dataclass(frozen=True)
class Tile:
    """The entries of A that are multiplied in one cycle: so many `lanes` of so many `rows`."""

    rows: int
    lanes: int

    @property
    def word_bits(self) -> int:
        """Matrices and bytes move through the engine in words of `lanes` entries."""
        return 16 * self.lanes


@dataclass(frozen=True)
class Profile:
    name: str
    multipliers: int
    """Each entry of A meets eight. One Keccak core takes 8 to 32, two 32 or 64, four 128."""
    keccak_cores: int
    """Rows of A that SHAKE128 makes at a time: 1, 2 or 4. An AES set has one core, to hash with."""
    aes_rounds: int
    """Rounds of AES that are at work in each cycle: 1, 2, 5 or 10. A SHAKE set has none."""
    masked: bool
    """Whether decapsulation multiplies by two random shares of S, and not by S itself."""
    port_width: int
    """Bits in a word of the memory port: a power of two from 16 to 512."""

    def tile(self, lattice: Lattice) -> Tile:
        """Raises a `ValueError` for settings that do not go together."""
        cores, multipliers = self.keccak_cores, self.multipliers
        _check_count("keccak_cores", cores)
        _check_count("aes_rounds", self.aes_rounds)
        counts = [SIDE * cores * lanes for lanes in (1, 2, MOST_LANES) if lanes >= cores]
        if multipliers not in counts:
            raise ValueError(
                f"with keccak_cores={cores}, multipliers must be "
                f"{' or '.join(map(str, counts))}, not {multipliers}"
            )
        entries = multipliers // SIDE
        if not lattice.aes:
            return Tile(cores, entries // cores)
        # Only all ten rounds give more entries than one row takes, and then just twice as many.
        rows = 2 if self.aes_rounds == 10 and entries > MOST_LANES else 1
        return Tile(rows, min(entries, MOST_LANES))


FAST = Profile("fast", multipliers=128, keccak_cores=4, aes_rounds=10, masked=False, port_width=32)
BALANCED = Profile(
    "balanced", multipliers=32, keccak_cores=1, aes_rounds=5, masked=False, port_width=32
)
SMALL = Profile("small", multipliers=16, keccak_cores=1, aes_rounds=1, masked=False, port_width=32)

PROFILES = {profile.name: profile for profile in (FAST, BALANCED, SMALL)}
