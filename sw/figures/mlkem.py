"""Measures ML-KEM beside the other KEMs, and rewrites the tables of docs/reference/mlkem.md."""

from litepqc.cores.mlkem.params import PARAMETER_SETS
from litepqc.soc.fpga.routed import routed_builds
from litepqc.sw.figures import tables
from litepqc.sw.figures.bitstreams import ROWS, Row
from litepqc.sw.figures.results import ROOT, options_of, result

PAGE = ROOT / "docs/reference/mlkem.md"
SETTINGS = (
    *((name, "fast") for name in PARAMETER_SETS),
    *(("ML-KEM-768", profile) for profile in ("balanced", "small")),
)
COMPARED = "ulx3s-mlkem", "ulx3s-frodo-976", "ecpix5-460896-ethernet", "i5-mlkem", "i5-frodo"
"""Rows of the bitstreams, all for the same level of security."""


def cycles(reuse: bool) -> str:
    def row(name: str, profile: str) -> list[object]:
        run = result(f"{name}-{profile}", f"bench --params {name} --profile {profile}", reuse)
        each = (run["operations"][key]["cycles"] for key in (*tables.OPERATIONS, "load"))
        return [name, f"`{profile}`", *each]

    header = ["Set", "Profile", "Key generation", "Encapsulation", "Decapsulation", "Key loading"]
    return tables.table(header, (row(*each) for each in SETTINGS), labels=2)


def kems(reuse: bool) -> str:
    def row(name: str) -> list[object]:
        [built] = (each for each in routed_builds() if Row.of(each) == ROWS[name])
        [params], board = ROWS[name].sets, built.board
        line = f"bench --params {params} --board {board}" + " --ethernet" * built.ethernet
        run = result(f"kems-{name}", line, reuse)
        counts = *tables.calls(run)[:2], run["operations"]["decap"]["cycles"]
        clock = f"{built.clock_hz / 1e6:g}" + " †" * (built.digest is None)
        size = built.luts, built.flip_flops, built.dsps, built.block_rams
        assert run["clock_hz"] == built.clock_hz, "the board's default is not that bitstream"
        title = f"`{board}`" + " with Ethernet" * built.ethernet
        return [params, title, clock, *(1e6 * k / built.clock_hz for k in counts), *size]

    header = ["Set", "Board", "MHz", "Key generation, µs", "Encapsulation, µs", "Decapsulation, µs"]
    header += ["LUTs", "Flip-flops", "DSPs", "Block RAMs"]
    return tables.table(header, map(row, COMPARED), labels=2)


if __name__ == "__main__":
    reused = options_of(__doc__).reuse
    tables.rewrite(PAGE, {table.__name__: table(reused) for table in (cycles, kems)})
