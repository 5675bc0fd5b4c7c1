"""The bitstreams that have been placed and routed, and the clocks that they were given."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from litepqc.cores.scheme import AnyMemory
from litepqc.cores.schemes import SCHEMES, scheme_of
from litepqc.soc.fpga.boards import CLOCK_HZ, Chip
from litepqc.soc.fpga.defaults import SEED

FILE = Path(__file__).with_name("routed.json")


@dataclass(frozen=True)
class RoutedEngine:
    """One with its default operations, for the set called `params`."""

    scheme: str
    params: str
    sizes: list[int]
    """As `Scheme.sizes` gives them."""
    profile: Any
    """The scheme's own, with the board's `port_width`."""


@dataclass(frozen=True)
class RoutedBuild:
    """A whole SoC."""

    board: str
    seed: int
    engines: tuple[RoutedEngine, ...]
    luts: int
    flip_flops: int
    block_rams: int
    dsps: int
    mhz: float
    clock_hz: int
    minutes: int | None
    """None if it was not timed with the tools that `build` installs."""
    digest: str | None
    """Of the design that was routed, as `bitstream.digest_of` gives it, if that is known."""
    ethernet: bool = False
    given_profile: str | None = None
    """The name of one that `build` was given, and would never have chosen."""


@cache
def routed_builds() -> list[RoutedBuild]:
    def engine(row: dict[str, Any]) -> RoutedEngine:
        profile = SCHEMES[row["scheme"]].profile_type(**row["profile"])
        return RoutedEngine(**row | {"profile": profile})

    rows: list[Any] = json.loads(FILE.read_bytes())
    return [RoutedBuild(**row | {"engines": tuple(map(engine, row["engines"]))}) for row in rows]


def routed_profiles(board: Chip, memory: AnyMemory) -> list[Any]:
    """The profiles with which its code has been routed alone on `board`, at that SDRAM rate."""
    scheme = scheme_of(memory)
    wanted = [(scheme.name, scheme.sizes(memory), board.port_width)]
    profiles = (
        build.engines[0].profile
        for build in (() if board.taken_luts else _builds_on(board))
        if not build.given_profile
        if [(each.scheme, each.sizes, each.profile.port_width) for each in build.engines] == wanted
    )
    return [*dict.fromkeys(profiles)]


def best_build(board: Chip, *memories: AnyMemory) -> RoutedBuild | None:
    """The fastest of the routed bitstreams that have just these engines."""
    wanted: dict[str, object] = {}
    for memory in memories:
        scheme = scheme_of(memory)
        if memory.operations != scheme.default_operations:
            return None
        wanted[scheme.name] = scheme.sizes(memory), replace(memory.profile, name="")
    for build in _builds_on(board):
        engines = build.engines
        if wanted == {e.scheme: (e.sizes, replace(e.profile, name="")) for e in engines}:
            return build
    return None


def known_seed(board: Chip, *memories: AnyMemory) -> int:
    """The placer's seed in the `best_build`, or else the usual one."""
    return build.seed if (build := best_build(board, *memories)) else SEED


def known_clock(board: Chip, *memories: AnyMemory) -> int:
    """The engines' clock in the `best_build`, or else the system's clock."""
    return build.clock_hz if (build := best_build(board, *memories)) else board.system_hz


def highest_mhz(memory: AnyMemory) -> float:
    """The highest clock that its scheme's engine has met, for the routed code nearest in size."""
    scheme = scheme_of(memory)
    size = sum(scheme.sizes(memory))
    met = [
        (-abs(sum(engine.sizes) - size), build.mhz)
        for build in routed_builds()
        for engine in build.engines
        if engine.scheme == scheme.name
    ]
    return max(met)[1] if met else CLOCK_HZ / 1e6


def _builds_on(board: Chip) -> list[RoutedBuild]:
    """The fastest first."""
    wanted = board.name, board.ethernet
    builds = (build for build in routed_builds() if (build.board, build.ethernet) == wanted)
    return sorted(builds, key=lambda build: -build.mhz)
