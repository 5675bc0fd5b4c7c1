"""Runs all campaigns of docs/reference/security.md, or those named, and rewrites their tables."""

import sys
from pathlib import Path

from litepqc.cores.mceliece.interface import Operation
from litepqc.cores.mceliece.limits import time_limits
from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import PROFILES
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.sw.figures.tables import fill, table
from tests.trust import coverage, faults, hardened, mutants
from tests.trust.subjects.mceliece import DESIGNS

FLIPS = {"default": 50_000, "redundant": 100_000, "hardened": 300_000}
MUTANTS = 200


def share(part, whole):
    return f"{part:,} of {whole:,} ({part / whole:.1%})"


def limit_table():
    def row(profile):
        limits = time_limits(memory_map(CODES["mceliece348864"], profile, None))
        return [f"`{profile.name}`", *(limits[operation] for operation in shown)]

    shown = Operation.KEYGEN, Operation.ENCAP, Operation.LOAD_KEY, Operation.DECAP
    header = ["Limits for mceliece348864", *(f"`{operation.name}`" for operation in shown)]
    return table(header, map(row, PROFILES.values()), labels=1)


def fault_table():
    columns = {"Default": faults.campaign(FLIPS["default"])}
    columns |= {f"`{name}`": hardened.campaign(name, FLIPS[name]) for name in hardened.DESIGNS}
    counts = [(each, valid) for each in columns.values() for valid in (True, False)]
    header = [f"{name}, {kind}" for name in columns for kind in ("valid", "invalid")]
    rows = ([name, *(each[valid, name] for each, valid in counts)] for name in faults.OUTCOMES)
    return table(["Outcome", *header], rows, labels=1)


def reach_table():
    def row(name, memory):
        points, count = coverage.points(memory), MUTANTS // len(DESIGNS)
        survivors = mutants.survivors(memory, count)
        print(f"Survivors in {name}:", *survivors, sep="\n", flush=True)
        covered = (points[kind].values() for kind in ("line", "toggle"))
        shares = (share(sum(hits), len(hits)) for hits in covered)
        return [f"`{name}`", *shares, share(count - len(survivors), count)]

    header = ["Toy engine", "Lines and branches", "Bits toggled", "Mutants caught"]
    return table(header, [row(*design) for design in DESIGNS.items()], labels=1)


TABLES = {
    "limits": limit_table,
    "faults": fault_table,
    "reach": reach_table,
}

if __name__ == "__main__":
    page = Path(__file__).parents[2] / "docs/reference/security.md"
    tables = {name: TABLES[name]() for name in sys.argv[1:] or TABLES}
    page.write_text(fill(page.read_text(), tables))
