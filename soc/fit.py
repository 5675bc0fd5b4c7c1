"""Which codes fit which boards, known without waiting for synthesis."""

from litepqc.cores.params import CODES, Code
from litepqc.cores.profiles import PROFILES, SMALL, Profile
from litepqc.soc.boards import Size, find_board
from litepqc.soc.errors import BuildError

ROUTABLE = 0.85
"""The share of a chip's LUTs up to which a profile is offered. More is tried only on request."""

SIZES = {
    ("mceliece348864", "small"): Size(18_397, 9_670, 55),
}
"""The whole SoC after synthesis, from the benchmark. Boards differ by a few hundred LUTs."""


def _size(code: Code, profile: Profile) -> Size | None:
    names = (name for name, known in CODES.items() if known == code)
    return SIZES.get((next(names, ""), profile.name))


def profiles_that_fit(board_name: str, code: Code) -> list[Profile]:
    """The profiles with which a standard `code` fits the board, fastest first."""
    board = find_board(board_name)
    return [
        profile
        for profile in PROFILES.values()
        if (size := _size(code, profile))
        and not size.lacks(board)
        and size.luts <= ROUTABLE * board.luts
    ]


def choose_profile(board_name: str, code: Code, profile: Profile | None) -> Profile:
    """`profile`, or else the fastest that fits. Raises `BuildError` if it plainly cannot fit."""
    board, fitting = find_board(board_name), profiles_that_fit(board_name, code)
    profile = profile or (fitting[0] if fitting else SMALL)
    size = _size(code, profile)
    if size and (lacking := size.lacks(board)):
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
