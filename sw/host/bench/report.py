"""All that one run of the benchmark found, as data and as text."""

from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass

from litepqc.cores.scheme import AnyProfile, AnySet
from litepqc.soc.fpga.boards import Board, Size
from litepqc.soc.fpga.engine_alone import FPGA, Routed
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.run import Measurement
from litepqc.sw.host.tables import as_note, text_table

BLOCK_RAM_KBIT = 18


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

    def fields(self) -> dict[str, object]:
        return {
            "params": self.params.name,
            "profile": self.profile.name,
            "board": self.board and self.board.name,
            "clock_hz": self.measured.clock_hz,
            "checks": self.measured.checks,
            **self.measured.fields(self.board, self.designs),
            "area": self.area and {name: asdict(size) for name, size in self.area.items()},
            "routed": self.routed and asdict(self.routed),
            "blocks": self.blocks and [asdict(block) for block in self.blocks],
        }

    def text(self) -> str:
        memory = f"simulated {self.board.name}" if self.board else "memory without wait states"
        checked = as_note(f"Checked: {'; '.join(self.measured.checks)}.")
        sections = [
            f"{self.params.name}, profile {self.profile.name}, {memory}\n{checked}",
            *self.measured.tables(self.board),
            self.area and _area(self.area),
            self.routed and _routed(self.routed),
            self.blocks and _blocks(self.blocks),
            self.designs and self.measured.ratio_table(self.board, self.designs),
        ]
        return "\n\n".join(section for section in sections if isinstance(section, str))


def total_size(sizes: Iterable[Size]) -> Size:
    return Size(*map(sum, zip(*map(astuple, sizes), strict=True)))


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
