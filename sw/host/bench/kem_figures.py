"""What the benchmark of a KEM has measured, and the figures that follow from it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from litepqc.soc.fpga.boards import Board
from litepqc.sw.host.bench.baselines import Design, by_operation
from litepqc.sw.host.bench.calls import Overhead
from litepqc.sw.host.bench.keys import KeyCost
from litepqc.sw.host.bench.run import BITS_PER_BYTE, TITLES, Measurement
from litepqc.sw.host.tables import text_table

OPERATIONS = "keygen", "encap", "load", "decap"


@dataclass(frozen=True)
class Comparison:
    """Their figure over ours, for each operation: above 1, ours is the smaller."""

    design: str
    caveat: str
    cycles: dict[str, float]
    time: dict[str, float]


@dataclass(frozen=True)
class Wait:
    """What a user waits for: the operation with its randomness, and then the whole call."""

    seconds: float
    link_bytes: int
    seconds_with_link: float
    random_cycles: int


@dataclass(frozen=True)
class KemMeasurement(Measurement):
    """Its `keygen` is the successful attempt, and its `encap` the accepted draw."""

    keys: KeyCost
    timeline: dict[str, list[float]]
    """That of the successful attempt."""
    overheads: dict[str, Overhead]
    """Those of a user's `keygen`, `encap` and `decap`. It is empty unless asked for."""

    def cycles(self, *operations: str) -> int:
        return sum(self.operations[name].cycles for name in operations)

    def our_cycles(self, *, kem: bool = True) -> dict[str, int]:
        """The figures that answer those of a design: see `Design.kem`."""
        if kem:
            return by_operation(self.keys.mean, self.cycles("encap"), self.cycles("load", "decap"))
        return by_operation(*map(self.cycles, ("keygen", "encap", "decap")))

    def compare(self, design: Design, *, on_board: bool) -> Comparison:
        """Only a board's time is set against that of other hardware."""
        ours = self.our_cycles(kem=design.kem)
        seconds = design.seconds if on_board or not design.logic else {}
        if on_board and design.mhz:
            seconds = {name: cycles / (design.mhz * 1e6) for name, cycles in design.cycles.items()}
        return Comparison(
            design.name,
            design.caveat,
            {name: cycles / ours[name] for name, cycles in design.cycles.items()},
            {name: time * self.clock_hz / ours[name] for name, time in seconds.items()},
        )

    def waits(self, board: Board) -> dict[str, Wait]:
        """For a mean key, an accepted draw, and a decapsulation that loads its key."""
        result: dict[str, Wait] = {}
        for name, cycles in self.our_cycles().items():
            extra = self.overheads[name]
            seconds = (cycles + extra.random_cycles) / self.clock_hz
            link = extra.link_bytes * BITS_PER_BYTE / board.baudrate
            rest = extra.closing_cycles / self.clock_hz + link
            result[name] = Wait(seconds, extra.link_bytes, seconds + rest, extra.random_cycles)
        return result

    def fields(self, board: Board | None, designs: Sequence[Design]) -> dict[str, object]:
        keys = self.keys
        return {
            "operations": {
                name: asdict(each) | {"replay_busy": each.replay_busy}
                for name, each in self.operations.items()
            },
            "keys": asdict(keys) | {"mean": keys.mean, "percentile_99": keys.percentile_99},
            "timeline": self.timeline,
            "times": board and {name: asdict(wait) for name, wait in self.waits(board).items()},
            "ratios": [asdict(self.compare(each, on_board=bool(board))) for each in designs],
        }

    def tables(self, board: Board | None) -> list[str]:
        stages = (each.table(TITLES[name]) for name, each in self.operations.items())
        return [self._cycle_table(), *stages, *([self._time_table(board)] if board else [])]

    def ratio_table(self, board: Board | None, designs: Sequence[Design]) -> str:
        comparisons = [self.compare(design, on_board=bool(board)) for design in designs]
        names = ("keygen", "encap", "decap")
        rows = [
            (f"{each.design}: {unit}", *(ratios.get(name, "-") for name in names))
            for each in comparisons
            for unit, ratios in (("cycles", each.cycles), ("time", each.time))
            if ratios
        ]
        shown = [each for each in comparisons if each.cycles or each.time]
        caveats = {f"{each.design.partition(',')[0]}: {each.caveat}.": None for each in shown}
        key = (
            f"Above 1, ours is the smaller. Our time is our cycles at {self.clock}, without the "
            "link. Our encapsulation is its best case: supplied random bytes"
        )
        key += "." if self.keys.success_probability == 1 else ", and no rejected draw."
        return text_table(("Theirs over ours", *names), rows, key, *caveats)

    def _cycle_table(self) -> str:
        keys = self.keys
        if keys.success_probability == 1:
            rows = [(TITLES[name], self.cycles(name)) for name in OPERATIONS]
            return text_table(("Operation", "cycles"), rows, "Each always takes these cycles.")
        failures = [
            (f"failed attempt, mean of {len(keys.failures)}", keys.failure),
            ("failed attempt, worst seen", max(keys.failures, default=0)),
        ]
        generation = [
            ("successful attempt", keys.attempt),
            *(failures if keys.failures else []),
            ("mean per key", keys.mean),
            ("99th percentile", keys.percentile_99),
        ]
        rows = [
            *((f"Key generation, {what}", cycles) for what, cycles in generation),
            ("Encapsulation, first draw accepted", self.cycles("encap")),
            ("Key loading", self.cycles("load")),
            ("Decapsulation, key loaded", self.cycles("decap")),
        ]
        odds = f"An attempt succeeds {keys.success_probability:.1%} of the time."
        unseen = "" if keys.failures else " None failed here, so the mean leaves failures out."
        return text_table(("Operation", "cycles"), rows, odds + unseen)

    def _time_table(self, board: Board) -> str:
        titles = TITLES | {
            "keygen": "Key generation, mean",
            "decap": "Key loading and decapsulation",
        }
        rows = [
            (
                titles[name],
                w.random_cycles,
                1e3 * w.seconds,
                w.link_bytes,
                1e3 * w.seconds_with_link,
            )
            for name, w in self.waits(board).items()
        ]
        title = f"Time at {self.clock}, unseeded"
        header = (title, "random cycles", "ms", "link bytes", "whole ms")
        note = (
            "The random cycles get the seed, with noise at the board's rate, and are part of the "
            f"time. The whole adds the link at {board.baudrate:,} baud, and exporting and wiping "
            "the key."
        )
        return text_table(header, rows, note)
