"""All that one run of the benchmark found, as data and as text."""

from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass

from litepqc.soc.fpga.boards import Board, Size
from litepqc.soc.fpga.engine_alone import FPGA, Routed
from litepqc.sw.host.bench.baselines import Comparison, our_cycles
from litepqc.sw.host.bench.blocks import BlockFigures
from litepqc.sw.host.bench.run import Measurement
from litepqc.sw.host.bench.trace import Breakdown
from litepqc.sw.host.schemes import AnyProfile, AnySet
from litepqc.sw.host.tables import as_note, text_table

BLOCK_RAM_KBIT = 18

BITS_PER_BYTE = 10  # With the start and the stop bit.
_TITLES = {
    "keygen": "Key generation",
    "encap": "Encapsulation",
    "load": "Key loading",
    "decap": "Decapsulation",
}


@dataclass(frozen=True)
class Wait:
    """What a user waits for: the operation with its randomness, and then the whole call."""

    seconds: float
    link_bytes: int
    seconds_with_link: float
    random_cycles: int


def waits(measured: Measurement, board: Board) -> dict[str, Wait]:
    """For a mean key, an accepted draw, and a decapsulation that loads its key."""
    result: dict[str, Wait] = {}
    for name, cycles in our_cycles(measured).items():
        extra = measured.overheads[name]
        seconds = (cycles + extra.random_cycles) / measured.clock_hz
        link = extra.link_bytes * BITS_PER_BYTE / board.baudrate
        rest = extra.closing_cycles / measured.clock_hz + link
        result[name] = Wait(seconds, extra.link_bytes, seconds + rest, extra.random_cycles)
    return result


def total_size(sizes: Iterable[Size]) -> Size:
    return Size(*map(sum, zip(*map(astuple, sizes), strict=True)))


@dataclass(frozen=True)
class Extras:
    """What any scheme's benchmark adds on request."""

    area: dict[str, Size] | None
    routed: Routed | None
    blocks: list[BlockFigures] | None

    def fields(self) -> dict[str, object]:
        return {
            "area": self.area and {name: asdict(size) for name, size in self.area.items()},
            "routed": self.routed and asdict(self.routed),
            "blocks": self.blocks and [asdict(block) for block in self.blocks],
        }

    def sections(self) -> list[str]:
        found = (
            self.area and _area(self.area),
            self.routed and _routed(self.routed),
            self.blocks and _blocks(self.blocks),
        )
        return [section for section in found if isinstance(section, str)]


@dataclass(frozen=True)
class Report:
    params: AnySet
    profile: AnyProfile
    board: Board | None
    measured: Measurement
    comparisons: list[Comparison]
    area: dict[str, Size] | None
    routed: Routed | None
    blocks: list[BlockFigures] | None

    def fields(self) -> dict[str, object]:
        measured, keys = self.measured, self.measured.keys
        times = self.board and waits(measured, self.board)
        return {
            "params": self.params.name,
            "profile": self.profile.name,
            "board": self.board and self.board.name,
            "clock_hz": measured.clock_hz,
            "checks": measured.checks,
            "operations": {
                name: asdict(each) | {"replay_busy": each.replay_busy}
                for name, each in measured.operations.items()
            },
            "keys": asdict(keys) | {"mean": keys.mean, "percentile_99": keys.percentile_99},
            "timeline": measured.timeline,
            "times": times and {name: asdict(wait) for name, wait in times.items()},
            "ratios": [asdict(comparison) for comparison in self.comparisons],
            **Extras(self.area, self.routed, self.blocks).fields(),
        }

    def text(self) -> str:
        sections = [
            heading(self.params, self.profile, self.board, self.measured.checks),
            _cycles(self.measured),
            *(stages_table(_TITLES[name], each) for name, each in self.measured.operations.items()),
            self.board and _times(self.measured, self.board),
            *Extras(self.area, self.routed, self.blocks).sections(),
            self.comparisons and _ratios(self.comparisons, self.measured),
        ]
        return "\n\n".join(section for section in sections if isinstance(section, str))


def heading(params: AnySet, profile: AnyProfile, board: Board | None, checks: list[str]) -> str:
    memory = f"simulated {board.name}" if board else "memory without wait states"
    checked = as_note(f"Checked: {'; '.join(checks)}.")
    return f"{params.name}, profile {profile.name}, {memory}\n{checked}"


def _clock(measured: Measurement) -> str:
    return f"{measured.clock_hz / 1e6:g} MHz"


def _cycles(measured: Measurement) -> str:
    keys = measured.keys
    if keys.success_probability == 1:
        rows = [(title, measured.cycles(name)) for name, title in _TITLES.items()]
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
        ("Encapsulation, first draw accepted", measured.cycles("encap")),
        ("Key loading", measured.cycles("load")),
        ("Decapsulation, key loaded", measured.cycles("decap")),
    ]
    odds = f"An attempt succeeds {keys.success_probability:.1%} of the time."
    unseen = "" if keys.failures else " None failed here, so the mean leaves failures out."
    return text_table(("Operation", "cycles"), rows, odds + unseen)


def stages_table(title: str, whole: Breakdown) -> str:
    rows = [
        (stage.replace("_", " "), share.charged, f"{share.charged / whole.cycles:.1%}", share.busy)
        for stage, share in whole.stages.items()
    ]
    notes = [f"The replay array is busy in {whole.replay_busy:.1%} of the cycles."]
    header = (f"{title} by stage", "charged", "share", "busy")
    return text_table(header, rows, *(notes if whole.replay_busy else []))


def _times(measured: Measurement, board: Board) -> str:
    titles = _TITLES | {"keygen": "Key generation, mean", "decap": "Key loading and decapsulation"}
    rows = [
        (titles[name], w.random_cycles, 1e3 * w.seconds, w.link_bytes, 1e3 * w.seconds_with_link)
        for name, w in waits(measured, board).items()
    ]
    title = f"Time at {_clock(measured)}, unseeded"
    header = (title, "random cycles", "ms", "link bytes", "whole ms")
    note = (
        "The random cycles get the seed, with noise at the board's rate, and are part of the time. "
        f"The whole adds the link at {board.baudrate:,} baud, and exporting and wiping the key."
    )
    return text_table(header, rows, note)


def _area(sizes: dict[str, Size]) -> str:
    total = total_size(sizes.values())
    rows = [(name, *astuple(size)) for name, size in (sizes | {"Total": total}).items()]
    note = f"The block RAMs hold {total.block_rams * BLOCK_RAM_KBIT:,} kbit."
    return text_table(("Area on an ECP5", "LUT4", "flip-flops", "block RAMs"), rows, note)


def _routed(routed: Routed) -> str:
    header = (f"Routed on an {FPGA}", "LUT4", "flip-flops", "block RAMs", "MHz")
    return text_table(header, [("The engine in its wrapper", *astuple(routed))])


def _blocks(blocks: list[BlockFigures]) -> str:
    header = ("Blocks alone", "cycles", "multipliers", "Wang's cycles", "multipliers")
    return text_table(header, map(astuple, blocks), "Wang's figures are published ones.")


def _ratios(comparisons: list[Comparison], measured: Measurement) -> str:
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
        f"Above 1, ours is the smaller. Our time is our cycles at {_clock(measured)}, without the "
        "link. Our encapsulation is its best case: supplied random bytes"
    )
    key += "." if measured.keys.success_probability == 1 else ", and no rejected draw."
    return text_table(("Theirs over ours", *names), rows, key, *caveats)
