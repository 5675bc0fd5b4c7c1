"""The bitstreams that have been placed and routed, and the clocks that they were given."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from litepqc.cores.mceliece.interface import KEM, MemoryMap
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.fpga.boards import CLOCK_HZ, Board
from litepqc.soc.fpga.defaults import SEED

FILE = Path(__file__).with_name("routed.json")


@dataclass(frozen=True)
class RoutedBuild:
    """A whole SoC with the KEM's operations, for the set called `params`, with these `sizes`."""

    board: str
    params: str
    sizes: list[int]
    """m, t and n."""
    profile: Profile
    seed: int
    luts: int
    flip_flops: int
    block_rams: int
    mhz: float
    clock_hz: int
    minutes: int


@cache
def routed_builds() -> list[RoutedBuild]:
    rows = json.loads(FILE.read_bytes())
    return [RoutedBuild(**row | {"profile": Profile(**row["profile"])}) for row in rows]


def builds_for(board: Board, code: Code) -> list[RoutedBuild]:
    """Those with the default seed, and with the SDRAM at the rate that `board` has."""
    wanted = board.name, [code.m, code.t, code.n], SEED, board.port_width
    return [
        build
        for build in routed_builds()
        if (build.board, build.sizes, build.seed, build.profile.port_width) == wanted
    ]


def known_clock(board: Board, memory: MemoryMap) -> int:
    """That of this engine's bitstream. One that has not been routed gets the system's."""
    for build in builds_for(board, memory.code) if memory.operations == KEM else ():
        if replace(build.profile, name="") == replace(memory.profile, name=""):
            return build.clock_hz
    return CLOCK_HZ
