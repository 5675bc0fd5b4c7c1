"""All that one run of the benchmark found, as data and as text."""

from dataclasses import asdict, astuple, dataclass

from litepqc.cores.scheme import AnyProfile, AnySet, SignerSet
from litepqc.soc.fpga.boards import Board, Size
from litepqc.soc.fpga.engine_alone import FPGA, Routed
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.measurement import Comparison, Measurement
from litepqc.sw.host.bench.waited import Waited
from litepqc.sw.host.tables import as_note, text_table

BLOCK_RAM_KBIT = 18
TITLES = {
    "keygen": "Key generation",
    "encap": "Encapsulation",
    "load": "Key loading",
    "decap": "Decapsulation",
    "sign": "Signing",
    "check": "The check of a fresh signature",
    "verify": "Verification",
}
_CALLS = TITLES | {
    "keygen": "Key generation, mean",
    "decap": "Key loading and decapsulation",
    "sign": "Key loading, signing and its check",
}


@dataclass(frozen=True)
class BlockFigures:
    """Our figures for a core, beside those that Wang published for the same work."""

    name: str
    cycles: int
    multipliers: int
    published_cycles: int
    published_multipliers: int


@dataclass(frozen=True)
class Report:
    params: AnySet
    profile: AnyProfile
    board: Board | None
    measured: Measurement
    designs: list[Design]
    area: dict[str, Size] | None
    routed: Routed | None
    blocks: list[BlockFigures] | None
    waited: Waited | None = None

    def fields(self) -> dict[str, object]:
        measured, keys, board = self.measured, self.measured.keys, self.board
        serial = self._serial_board
        return {
            "params": self.params.name,
            "profile": self.profile.name,
            "board": board and board.name,
            "clock_hz": measured.clock_hz,
            "checks": measured.checks,
            "cycles": measured.cycles,
            "operations": {name: asdict(each) for name, each in measured.operations.items()},
            "keys": asdict(keys) | {"mean": keys.mean, "percentile_99": keys.percentile_99},
            "timeline": measured.timeline,
            "link_bytes": {name: each.link_bytes for name, each in measured.overheads.items()},
            "times": serial
            and {name: asdict(each) for name, each in measured.waits(serial).items()},
            "waited": self.waited and asdict(self.waited),
            "ratios": self._ratio_fields(),
            "area": self.area and {name: asdict(size) for name, size in self.area.items()},
            "routed": self.routed and asdict(self.routed),
            "blocks": self.blocks and [asdict(block) for block in self.blocks],
        }

    def text(self) -> str:
        memory = f"simulated {self.board.title}" if self.board else "memory without wait states"
        checked = as_note(f"Checked: {'; '.join(self.measured.checks)}.")
        sections = [
            f"{self.params.name}, profile {self.profile.name}, {memory}\n{checked}",
            self._cycle_table(),
            *(each.table(TITLES[name]) for name, each in self.measured.operations.items()),
            self._serial_board and self._time_table(self._serial_board),
            self.waited and self.waited.table(),
            self.area and _area(self.area),
            self.routed and _routed(self.routed),
            self.blocks and _blocks(self.blocks),
            self.designs and self._ratio_table(),
            *(design.caveat for design in self.designs if design.missing),
        ]
        return "\n\n".join(section for section in sections if isinstance(section, str))

    @property
    def _serial_board(self) -> Board | None:
        return None if self.waited else self.board

    @property
    def _clock(self) -> str:
        return f"{self.measured.clock_hz / 1e6:g} MHz"

    def _comparisons(self) -> list[Comparison]:
        return [self.measured.compare(each, on_board=bool(self.board)) for each in self.designs]

    def _ratio_fields(self) -> object:
        """A KEM's are a list of designs. A signer's are by operation, for the first design."""
        if not isinstance(self.params, SignerSet):
            return [asdict(each) for each in self._comparisons()]
        return {
            name: {"cycles": ratio, "time": first.time.get(name, ratio)}
            for first in (self.measured.compare(each, on_board=True) for each in self.designs[:1])
            for name, ratio in first.cycles.items()
        }

    def _cycle_table(self) -> str:
        keys, cycles = self.measured.keys, self.measured.cycles
        rows = {TITLES[name]: count for name, count in cycles.items()}
        note = (
            "The message has one byte." if "sign" in cycles else "Each always takes these cycles."
        )
        if keys.success_probability < 1:
            generation = {"successful attempt": rows.pop(TITLES["keygen"])}
            note = f"An attempt succeeds {keys.success_probability:.1%} of the time."
            if keys.failures:
                generation[f"failed attempt, mean of {len(keys.failures)}"] = keys.failure
                generation["failed attempt, worst seen"] = max(keys.failures)
            else:
                note += " None failed here, so the mean leaves failures out."
            generation |= {"mean per key": keys.mean, "99th percentile": keys.percentile_99}
            rows = {f"Key generation, {what}": count for what, count in generation.items()} | rows
            note += " Each other step is one attempt, with any key loaded."
        return text_table(("Operation", "cycles"), rows.items(), note)

    def _time_table(self, board: Board) -> str:
        rows = [
            (
                _CALLS[name],
                w.random_cycles,
                1e3 * w.seconds,
                w.link_bytes,
                1e3 * w.seconds_with_link,
            )
            for name, w in self.measured.waits(board).items()
        ]
        header = (f"Time at {self._clock}", "random cycles", "ms", "link bytes", "whole ms")
        note = (
            "A KEM's calls are given no seed. The random cycles get one, with noise at the board's "
            f"rate, and are part of the time. The whole adds the link at {board.baudrate:,} baud, "
            "and exporting and wiping the key."
        )
        return text_table(header, rows, note)

    def _ratio_table(self) -> str:
        shown = [each for each in self._comparisons() if each.cycles or each.time]
        names = list(self.measured.calls())
        rows = [
            (f"{each.design}: {unit}", *(ratios.get(name, "-") for name in names))
            for each in shown
            for unit, ratios in (("cycles", each.cycles), ("time", each.time))
            if ratios
        ]
        caveats = {f"{each.design.partition(',')[0]}: {each.caveat}.": None for each in shown}
        key = f"Above 1, ours is the smaller. Our time is at {self._clock}, without the link."
        if "encap" in names:
            key += " Our encapsulation is its best case: one draw of supplied random bytes."
        return text_table(("Theirs over ours", *names), rows, key, *caveats)


def _area(sizes: dict[str, Size]) -> str:
    total = Size(*map(sum, zip(*map(astuple, sizes.values()), strict=True)))
    rows = [(name, *astuple(size)) for name, size in (sizes | {"Total": total}).items()]
    note = f"The block RAMs hold {total.block_rams * BLOCK_RAM_KBIT:,} kbit."
    return text_table(("Area on an ECP5", "LUT4", "flip-flops", "block RAMs"), rows, note)


def _routed(routed: Routed) -> str:
    header = (f"Routed on an {FPGA}", "LUT4", "flip-flops", "block RAMs", "MHz")
    return text_table(header, [("The engine in its wrapper", *astuple(routed))])


def _blocks(blocks: list[BlockFigures]) -> str:
    header = ("Blocks alone", "cycles", "multipliers", "Wang's cycles", "multipliers")
    return text_table(header, map(astuple, blocks), "Wang's figures are published ones.")
