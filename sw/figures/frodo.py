"""Measures FrodoKEM, and rewrites the tables of docs/reference/frodokem.md."""

from litepqc.cores.frodo.profiles import PROFILES
from litepqc.sw.figures import tables
from litepqc.sw.figures.results import ROOT, options_of, result
from litepqc.sw.host.tables import cell

PAGE = ROOT / "docs/reference/frodokem.md"
SIZES = 640, 976, 1344
ON_BOARDS = (
    ("ulx3s-85f", "FrodoKEM-640-SHAKE"),
    ("ulx3s-85f", "FrodoKEM-976-SHAKE"),
    ("ulx3s-85f", "FrodoKEM-640-AES"),
    ("colorlight-i9", "FrodoKEM-976-SHAKE"),
    ("colorlight-i9", "FrodoKEM-976-AES"),
    ("colorlight-i5", "FrodoKEM-976-SHAKE"),
    ("colorlight-i5", "FrodoKEM-640-AES"),
)
MASKED = (
    "leakage decap --params FrodoKEM-32-SHAKE --profile balanced --with masked=true --traces 20000"
)


def cycles(reuse: bool) -> str:
    rows = []
    for name in (f"FrodoKEM-{n}-{source}" for source in ("SHAKE", "AES") for n in SIZES):
        lines = {f"{name}-{p}": f"bench --params {name} --profile {p}" for p in PROFILES}
        runs = (result(*each, reuse)["operations"] for each in lines.items())
        each = (" / ".join(cell(run[key]["cycles"]) for key in tables.OPERATIONS) for run in runs)
        rows.append([name, *each])
    return tables.table(["Set", *(f"`{name}`" for name in PROFILES)], rows, labels=1)


def times(reuse: bool) -> str:
    lines = {
        f"{name}-{board}": f"bench --params {name} --board {board}" for board, name in ON_BOARDS
    }
    return tables.times(result(*each, reuse) for each in lines.items())


def leakage(reuse: bool) -> str:
    """Where a masked decapsulation leaks, and where it does if its masks never change."""
    lines = {"masked": MASKED, "zero-masks": f"{MASKED} --zero-masks"}
    masked, unmasked = (result(*each, reuse)["stages"] for each in lines.items())
    header = ["Stage", "Cycles", "Those that leak", r"Highest \|t\|"]
    header += ["With `--zero-masks`: those that leak", r"Highest \|t\|"]
    rows = [
        [
            *(f"`{stage}`", own["cycles"], own["leaking_cycles"], f"{own['max_t']:.1f}"),
            *(unmasked[stage]["leaking_cycles"], f"{unmasked[stage]['max_t']:.1f}"),
        ]
        for stage, own in masked.items()
    ]
    return tables.table(header, rows, labels=1)


if __name__ == "__main__":
    reused = options_of(__doc__).reuse
    tables.rewrite(PAGE, {table.__name__: table(reused) for table in (cycles, times, leakage)})
