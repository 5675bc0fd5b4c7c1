"""Profiles: everything that leaves the results as they are."""

from dataclasses import dataclass, fields, replace

from litepqc.cores.mceliece.params import Code


@dataclass(frozen=True)
class Profile:
    """Widths and multiplier counts. None changes a result, and all but two are powers of two."""

    name: str
    panel: int
    """Columns that one pass of the GF(2) systemizer eliminates. It divides the code's `mu`."""
    strip: int
    """Columns of the binary matrix that are on chip at a time: any multiple of `panel`."""
    column_lanes: int
    """Columns of a strip that are generated together: any divisor of `strip`."""
    column_buffer: bool
    """Whether the next strip is generated into a RAM of its own, while this one is reduced."""
    records_on_chip: bool
    """Whether the systemizer's records are in block RAM or behind the memory port."""
    port_width: int
    """Bits in a word of the memory port: at least 16, and for key generation dividing `strip`."""
    key_buffer: bool
    """Whether a finished strip waits in a RAM of its own, if the port is narrower than it."""
    sort_stages: int
    """Mergers in the sorter's chain. Each saves a pass over the keys, until there are m."""
    benes_lanes: int
    """Switches of the Beneš network that key loading applies in a cycle."""
    shared_rams: bool
    """Whether the sorter, the control bits and the Beneš network take turns on the same RAMs."""
    goppa_lanes: int
    """Multipliers for the powers of β, from which the Goppa polynomial is found."""
    fft_lanes: int
    """Multipliers in the additive FFT."""
    syndrome_lanes: int
    """Multipliers that compute syndromes."""
    locator_lanes: int
    """Coefficients that Berlekamp-Massey handles in a cycle."""
    serial_keccak: bool
    """Whether SHAKE256 trades its round a cycle for less logic."""
    masked: bool = False
    """Whether decapsulation keeps every secret in two shares."""
    redundant: bool = False
    """Whether decapsulation runs twice, and what outlasts a run is guarded against faults."""

    def __repr__(self) -> str:
        """Without the defences that it lacks. A label is a hash of this, and must never change."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        shown = (f"{each.name}={value!r}" for each, value in values if value is not each.default)
        return f"Profile({', '.join(shown)})"

    @property
    def masked_lanes(self) -> int:
        """The masked decoder does all its work on so many multipliers."""
        return min(max(self.syndrome_lanes, 4), 16)

    @property
    def port_fits_strip(self) -> bool:
        """The public key is written a strip at a time, so a strip must be whole words."""
        return self.strip % self.port_width == 0

    @property
    def buffers_key(self) -> bool:
        return self.key_buffer and self.port_width < self.strip

    @property
    def port_writes_keys(self) -> bool:
        """Whether the port is narrow enough for an engine with key generation."""
        return self.port_fits_strip and self.port_width <= 512

    def suited_to(self, code: Code, port_width: int = 0) -> "Profile":
        """A small code has a small window, and a panel may not be wider than that.

        Its strip may also be narrower than a memory's `port_width`, and is then widened.
        """
        return replace(self, panel=min(self.panel, code.mu), strip=max(self.strip, port_width))


FAST = Profile(
    name="fast",
    panel=32,
    strip=512,
    column_lanes=64,
    column_buffer=True,
    records_on_chip=True,
    port_width=512,
    key_buffer=True,
    sort_stages=16,
    benes_lanes=8,
    shared_rams=False,
    goppa_lanes=32,
    fft_lanes=64,
    syndrome_lanes=64,
    locator_lanes=16,
    serial_keccak=False,
)

BALANCED = Profile(
    name="balanced",
    panel=16,
    strip=256,
    column_lanes=32,
    column_buffer=True,
    records_on_chip=False,
    port_width=32,
    key_buffer=False,
    sort_stages=1,
    benes_lanes=2,
    shared_rams=False,
    goppa_lanes=8,
    fft_lanes=4,
    syndrome_lanes=8,
    locator_lanes=4,
    serial_keccak=False,
)

SMALL = Profile(
    name="small",
    panel=16,
    strip=128,
    column_lanes=16,
    column_buffer=False,
    records_on_chip=False,
    port_width=32,
    key_buffer=False,
    sort_stages=1,
    benes_lanes=2,
    shared_rams=True,
    goppa_lanes=1,
    fft_lanes=1,
    syndrome_lanes=2,
    locator_lanes=1,
    serial_keccak=True,
)

HARDENED = replace(BALANCED, name="hardened", syndrome_lanes=16, masked=True, redundant=True)

PROFILES = {profile.name: profile for profile in (FAST, BALANCED, SMALL, HARDENED)}
