"""The best profile for a code on a board, and the others that trade time for area."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import prod

from litepqc.cores.errors import BuildError, NoRoomError
from litepqc.cores.mceliece.interface import KEM, MemoryMap, Operation
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import SMALL, Profile
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.soc.fpga.boards import CLOCK_HZ, Chip, Size
from litepqc.soc.fpga.routed import known_clock, routed_profiles
from litepqc.soc.fpga.search import Choice, Cost, Group, Settings, search
from litepqc.soc.profile_names import labelled
from litepqc.soc.schemes.mceliece.prediction.build_time import luts_within, predict_minutes
from litepqc.soc.schemes.mceliece.prediction.cycles import (
    Cycles,
    predict_cycles,
    predict_decap_paths,
)
from litepqc.soc.schemes.mceliece.prediction.logic import predict_size

GOALS = {"keygen": (1, 0.5, 0.1), "decap": (0.5, 1, 0.1), "area": (0.01, 0.01, 1)}
"""The best has the least product of these powers of the two times and the LUTs.

So it gives up 1% of the time that is its goal only for 2% of the other, or for 10% of its LUTs.
"""
CIPHERTEXTS_PER_LOAD = 10
"""Decapsulation's time includes its share of loading the key."""
_RESHAPED = 20
"""The search takes powers of two. So many of its best then try the strips between those."""


@dataclass(frozen=True)
class Candidate:
    profile: Profile
    size: Size
    cycles: Cycles
    clock_hz: int


@dataclass(frozen=True)
class Exploration:
    best: Candidate
    frontier: list[Candidate]
    """From the smallest up. Each is faster at `timed` than all before it. `best` is among them."""
    timed: str
    """The field of `Cycles` that the frontier is for."""


def explore(
    board: Chip,
    code: Code,
    goal: str | None = None,
    operations: tuple[Operation, ...] = KEM,
    minutes: int | None = None,
) -> Exploration:
    """The usual `goal` is key generation, if the engine has that.

    With `minutes`, only the profiles count that are predicted to build in that time.
    """
    generates, decodes = Operation.KEYGEN in operations, Operation.DECAP in operations
    if not {"keygen": generates, "decap": decodes}.get(goal or "area", True):
        raise BuildError(f"the goal {goal} needs that operation in the engine")
    goal = goal or ("keygen" if generates else "decap")
    timed = "keygen" if generates and goal != "decap" else "decap" if decodes else "encap"
    # The routed profiles were chosen for the usual goal, and their clocks would outweigh any other.
    is_usual = goal == "keygen" and set(operations) == set(KEM)
    routed = routed_profiles(board, MemoryMap(code, SMALL)) if is_usual else []
    space = _Space(board, code, operations, minutes, knows_clocks=bool(routed))
    keygen, decap, _ = GOALS["keygen" if timed == "keygen" else "decap"]
    choices = _quickest_for_their_size(space.choices(), (keygen, decap))
    candidates = [space.candidate(space.profile(choice.settings)) for choice in choices]
    score = partial(space.score, powers=GOALS[goal])
    leaders = sorted(candidates, key=score)[:_RESHAPED] if generates else []
    reshaped = (other for leader in leaders for other in space.reshaped(leader.profile))
    known = (each for each in map(space.candidate, routed) if space.is_in_time(each.size))
    best = min([*candidates, *reshaped, *known], key=score)
    return Exploration(best, _frontier(candidates, best, timed), timed)


@dataclass(frozen=True)
class _Space:
    """Every profile of one engine."""

    board: Chip
    code: Code
    operations: tuple[Operation, ...]
    minutes: int | None
    knows_clocks: bool

    def choices(self) -> list[Choice]:
        board, unlimited = self.board, float("inf")
        limits = unlimited, self._room.luts, board.block_rams, unlimited, unlimited
        if found := list(search(self._groups(), self._cost, limits)):
            return [each._replace(cost=_with_longer_path(*each.cost)) for each in found]
        size = self._size(self._memory(self.profile({})))
        if lacking := size.lacks(replace(board, luts=board.routable_luts)):
            raise NoRoomError(
                f"no profile of this set fits {board.title}: `small` needs about {lacking}"
            )
        raise BuildError(
            "no profile of this set is predicted to build in so little time: `small` needs "
            f"--minutes {predict_minutes(size.luts)}"
        )

    def is_in_time(self, size: Size) -> bool:
        return not self.minutes or size.luts <= luts_within(self.minutes)

    def profile(self, settings: Settings) -> Profile:
        base = SMALL.suited_to(self.code, self.board.port_width)
        return replace(base, port_width=self.board.port_width, **settings)

    def reshaped(self, profile: Profile) -> Iterator[Candidate]:
        """Those that fit, and differ from `profile` only by a strip of up to twice the width."""
        step = max(profile.panel, profile.port_width)
        for strip in range(profile.strip + step, 2 * profile.strip, step):
            for lanes in range(profile.column_lanes // 2 + 1, 2 * profile.column_lanes):
                if strip % lanes == 0:
                    other = replace(profile, strip=strip, column_lanes=lanes)
                    if not self._size(self._memory(other)).lacks(self._room):
                        yield self.candidate(other)

    @property
    def _room(self) -> Chip:
        luts = self.board.routable_luts
        return replace(
            self.board, luts=min(luts, luts_within(self.minutes)) if self.minutes else luts
        )

    def candidate(self, profile: Profile) -> Candidate:
        memory = self._memory(labelled(profile, "best"))
        clock_hz = known_clock(self.board, memory) if self.knows_clocks else self.board.system_hz
        cycles = predict_cycles(memory, clock_hz, word_hz=self.board.word_hz)
        return Candidate(memory.profile, self._size(memory), cycles, clock_hz)

    def score(self, candidate: Candidate, powers: tuple[float, ...]) -> float:
        times = (time * CLOCK_HZ / candidate.clock_hz for time in self._times(candidate.cycles))
        return prod(map(pow, (*times, candidate.size.luts), powers))

    def _memory(self, profile: Profile) -> MemoryMap:
        return memory_map(self.code, profile, self.board.port_width, self.operations)

    def _size(self, memory: MemoryMap) -> Size:
        return predict_size(memory) + self.board.extra_size

    def _cost(self, settings: Settings) -> Cost:
        """The groups' costs add along each of decapsulation's two paths, but not in the longer."""
        memory = self._memory(self.profile(settings))
        size = self._size(memory)
        cycles = predict_cycles(memory, self.board.system_hz, word_hz=self.board.word_hz)
        paths = (
            self._times(cycles._replace(decap=path))[1] for path in predict_decap_paths(memory)
        )
        return self._times(cycles)[0], size.luts, size.block_rams, *paths

    def _times(self, cycles: Cycles) -> tuple[float, float]:
        decap = cycles.decap + cycles.load / CIPHERTEXTS_PER_LOAD
        return (
            cycles.keygen if Operation.KEYGEN in self.operations else 1,
            decap if Operation.DECAP in self.operations else cycles.encap,
        )

    def _groups(self) -> list[Group]:
        code, either = self.code, (False, True)
        narrowest = max(2 * code.nu, self.board.port_width)
        matrix = {
            "panel": _doubling(min(4, code.mu), code.mu),
            "strip": _doubling(narrowest, max(narrowest, min(code.n, 2048))),
            "column_lanes": _doubling(4, 256),
            "column_buffer": either,
            "records_on_chip": either,
            "key_buffer": either,
        }
        tables = {
            "serial_keccak": either,
            "sort_stages": _doubling(1, code.m),
            "shared_rams": either,
            "benes_lanes": _doubling(1, 8),
            "goppa_lanes": _doubling(1, code.t),
            "fft_lanes": _doubling(1, code.t),
        }
        decoding = {
            "syndrome_lanes": _doubling(1, 2 * code.t),
            "locator_lanes": _doubling(1, code.t),
        }
        return [matrix, tables, decoding]


def _with_longer_path(keygen: float, luts: float, block_rams: float, *paths: float) -> Cost:
    return keygen, max(paths), luts, block_rams


def _doubling(least: int, enough: int) -> list[int]:
    """Powers of two from `least`, up to the first that is `enough`."""
    return [least] if least >= enough else [least, *_doubling(2 * least, enough)]


def _quickest_for_their_size(choices: list[Choice], powers: tuple[float, float]) -> list[Choice]:
    kept, quickest = list[Choice](), float("inf")
    for choice in sorted(choices, key=lambda choice: choice.cost[2]):
        if (time := prod(map(pow, choice.cost, powers))) < quickest:
            kept.append(choice)
            quickest = time
    return kept


def _frontier(candidates: Iterable[Candidate], best: Candidate, timed: str) -> list[Candidate]:
    """Leaves out any that beats `best` only by starving the other operation."""

    def figures(candidate: Candidate) -> tuple[int, float]:
        return candidate.size.luts, getattr(candidate.cycles, timed) / candidate.clock_hz

    luts, time = figures(best)
    others = (c for c in candidates if figures(c)[0] > luts or figures(c)[1] > time)
    kept: list[Candidate] = []
    for candidate in sorted([best, *others], key=figures):
        if not kept or figures(candidate)[1] < figures(kept[-1])[1]:
            kept.append(candidate)
    return kept
