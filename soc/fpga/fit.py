"""Which codes fit which boards, known without waiting for synthesis."""

from dataclasses import dataclass, replace

from litepqc.cores.mceliece.interface import KEM, Operation
from litepqc.cores.mceliece.params import CODES, Code
from litepqc.cores.mceliece.profiles import PROFILES, SMALL, Profile
from litepqc.soc.errors import BuildError
from litepqc.soc.fpga.boards import Size, find_board

ROUTABLE = 0.80
"""The share of a chip's LUTs up to which a profile is offered. More is tried only on request."""

SIZES = {
    "small": {
        "mceliece348864": Size(19_266, 8_373, 55),
        "mceliece8192128": Size(22_055, 9_056, 96),
    },
    "balanced": {
        "mceliece348864": Size(28_661, 11_126, 90),
        "mceliece8192128": Size(32_156, 11_848, 161),
    },
    "fast": {
        "mceliece348864": Size(64_093, 24_583, 202),
    },
}
"""The whole SoC after synthesis, smallest code first. The board makes little difference."""

_BLOCK_RAM_BITS = 18 * 1024


@dataclass(frozen=True)
class _Estimate:
    size: Size
    is_lower_bound: bool


def _estimate(code: Code, profile: Profile) -> _Estimate | None:
    """For a standard code and profile only.

    A code that is not in the table takes the size of the next larger one. If there is none, it
    takes that of the largest, with the least block RAM that its taller matrix can add.
    """
    if code not in CODES.values() or profile not in PROFILES.values():
        return None
    measured = [(CODES[name], size) for name, size in SIZES[profile.name].items()]
    for known, size in measured:
        if known.n >= code.n:
            return _Estimate(size, is_lower_bound=False)
    known, size = measured[-1]
    bits = (code.mt - known.mt) * profile.strip
    bits += (code.mt**2 - known.mt**2) * profile.records_on_chip
    size = replace(size, block_rams=size.block_rams + bits // _BLOCK_RAM_BITS)
    return _Estimate(size, is_lower_bound=True)


def profiles_that_fit(board_name: str, code: Code) -> list[Profile]:
    """The profiles with which a standard `code` fits the board, fastest first."""
    board = find_board(board_name)
    return [
        profile
        for profile in PROFILES.values()
        if (found := _estimate(code, profile))
        and not found.is_lower_bound
        and not found.size.lacks(board)
        and found.size.luts <= ROUTABLE * board.luts
    ]


def choose_profile(
    board_name: str, code: Code, profile: Profile | None, operations: tuple[Operation, ...] = KEM
) -> Profile:
    """`profile`, or else the fastest that fits. Raises `BuildError` if it plainly cannot fit."""
    board, fitting = find_board(board_name), profiles_that_fit(board_name, code)
    profile = profile or (fitting[0] if fitting else SMALL)
    found = _estimate(code, profile) if set(KEM) <= set(operations) else None
    if found and (lacking := found.size.lacks(board)):
        advice = (
            f"Profile {fitting[0].name} fits."
            if fitting
            else "No profile fits; `litepqc boards` lists what does."
        )
        raise BuildError(
            f"this set does not fit {board.name} with profile {profile.name}: "
            f"it needs about {lacking}. {advice}"
        )
    return profile
