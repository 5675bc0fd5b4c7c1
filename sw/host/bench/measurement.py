"""What the benchmark has measured, and the figures that follow from it."""

import math
from dataclasses import dataclass
from statistics import fmean

from litepqc.soc.fpga.boards import CLOCK_HZ, Board
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.trace import Breakdown

_BITS_PER_BYTE = 10  # With the start and the stop bit.
_PARTS_OF_A_CALL = "load", "check"
"""Both belong to the call that uses the secret key."""


@dataclass(frozen=True)
class KeyCost:
    """Cycles of the successful `attempt`, and of each of the `failures` that were seen."""

    attempt: int
    failures: list[int]
    success_probability: float

    @property
    def failure(self) -> int:
        return round(fmean(self.failures or [0]))

    @property
    def mean(self) -> int:
        return self.attempt + round((1 / self.success_probability - 1) * self.failure)

    @property
    def percentile_99(self) -> int:
        if self.success_probability == 1:
            return self.attempt
        attempts = math.ceil(math.log(0.01, 1 - self.success_probability))
        return self.attempt + (attempts - 1) * self.failure


@dataclass(frozen=True)
class Overhead:
    """What a user's call costs beyond its operation."""

    link_bytes: int
    """In both directions, with their frames."""
    random_cycles: int
    """For mixing in the host's bytes and the noise, any wait for that, and drawing."""
    closing_cycles: int
    """For copying a secret key out of the engine, and wiping it."""


@dataclass(frozen=True)
class Comparison:
    """Their figure over ours, for each operation: above 1, ours is the smaller."""

    design: str
    caveat: str
    cycles: dict[str, float]
    time: dict[str, float]
    seconds: dict[str, float]
    """Their times, from which `time` follows."""
    processor: str | None


@dataclass(frozen=True)
class Wait:
    """What a user waits for: the operation with its randomness, and then the whole call."""

    seconds: float
    link_bytes: int
    seconds_with_link: float
    random_cycles: int


@dataclass(frozen=True)
class Measurement:
    cycles: dict[str, int]
    """Of each step. That of `keygen` is the successful attempt, and `encap` an accepted draw."""
    operations: dict[str, Breakdown]
    """These are whole commands, so that of `sign` has the step `check` as one of its stages."""
    keys: KeyCost
    timeline: dict[str, list[float]]
    """That of the successful attempt at a key."""
    overheads: dict[str, Overhead]
    """Of each of a user's calls. A KEM's are measured only on a board."""
    checks: list[str]
    clock_hz: int = CLOCK_HZ
    """The engine's on a board, and otherwise the one that times are given for."""

    def calls(self) -> dict[str, int]:
        """The cycles of a user's calls, with a mean key, and with loading and any check."""
        calls = {name: count for name, count in self.cycles.items() if name not in _PARTS_OF_A_CALL}
        parts = sum(self.cycles.get(name, 0) for name in _PARTS_OF_A_CALL)
        calls["sign" if "sign" in calls else "decap"] += parts
        return calls | {"keygen": self.keys.mean}

    def compare(self, design: Design, *, on_board: bool) -> Comparison:
        """Only a board's time is set against that of other hardware."""
        ours = self.calls() if design.whole else self.cycles
        seconds = design.seconds if on_board or not (design.logic or design.hardware) else {}
        if on_board and design.mhz:
            seconds = {name: cycles / (design.mhz * 1e6) for name, cycles in design.cycles.items()}
        return Comparison(
            design.name,
            design.caveat,
            {name: cycles / ours[name] for name, cycles in design.cycles.items()},
            {name: time * self.clock_hz / ours[name] for name, time in seconds.items()},
            seconds,
            design.processor,
        )

    def waits(self, board: Board) -> dict[str, Wait]:
        result: dict[str, Wait] = {}
        for name, cycles in self.calls().items():
            extra = self.overheads[name]
            seconds = (cycles + extra.random_cycles) / self.clock_hz
            link = extra.link_bytes * _BITS_PER_BYTE / board.baudrate
            rest = extra.closing_cycles / self.clock_hz + link
            result[name] = Wait(seconds, extra.link_bytes, seconds + rest, extra.random_cycles)
        return result
