"""Measures FrodoKEM, and rewrites the tables of docs/frodokem.md."""

import argparse
import json

from litepqc.cores.frodo.profiles import PROFILES
from litepqc.sw.host.tables import cell
from tests.figures import masking, tables
from tests.figures.results import KEPT, ROOT, result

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


def cycles(reuse):
    rows = []
    for name in (f"FrodoKEM-{n}-{source}" for source in ("SHAKE", "AES") for n in SIZES):
        lines = {f"{name}-{p}": f"bench --params {name} --profile {p}" for p in PROFILES}
        runs = (result(*each, reuse)["operations"] for each in lines.items())
        each = (" / ".join(cell(run[key]["cycles"]) for key in tables.OPERATIONS) for run in runs)
        rows.append([name, *each])
    return tables.table(["Set", *(f"`{name}`" for name in PROFILES)], rows, labels=1)


def times(reuse):
    lines = {
        f"{name}-{board}": f"bench --params {name} --board {board}" for board, name in ON_BOARDS
    }
    return tables.times(result(*each, reuse) for each in lines.items())


def leakage(reuse):
    path = ROOT / KEPT / "masking.json"
    if not (reuse and path.exists()):
        path.write_text(json.dumps([masking.decapsulation(zero_masks=z) for z in (False, True)]))
    return masking.table(*json.loads(path.read_text()))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.figures.frodo", description=__doc__)
    parser.add_argument("--reuse", action="store_true", help="skip the runs in build/bench")
    reuse, page = parser.parse_args().reuse, ROOT / "docs" / "frodokem.md"
    found = {table.__name__: table(reuse) for table in (cycles, times, leakage)}
    page.write_text(tables.fill(page.read_text(), found))


if __name__ == "__main__":
    main()
