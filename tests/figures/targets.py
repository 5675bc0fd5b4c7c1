"""Builds some targets of litex-boards, simulates those with DDR3, and rewrites docs/targets.md."""

import argparse
import json

from litepqc.sw.host.schemes.mceliece import kat
from tests.figures import tables
from tests.figures.results import KEPT, ROOT, result
from tests.reuse.ddr3 import WITH_DDR3, exchange

BUILDS = {
    name: f"--target {target} --params {params} -- --device 85F --sys-clk-freq {hz / 1e6:g}e6"
    for name, (target, params, hz) in WITH_DDR3.items()
} | {
    "ecpix5-frodo": "--target lambdaconcept_ecpix5 --params FrodoKEM-640-SHAKE -- --device 85F",
    "tang-nano": "--target sipeed_tang_nano_20k --params mceliece348864f --operations encap,decap "
    "-- --cpu-variant minimal",
}


def measure(target, name, hz):
    """The default profile's name, and its cycles for one attempt at the known answer."""
    profile, record, made = exchange(target, name, hz)
    assert (record.digest, made["keygen"].attempts) == (kat.PUBLISHED[name], 1)
    return {"profile": profile.name} | {key: each.cycles for key, each in made.items()}


def simulated(name, reuse):
    path = ROOT / KEPT / f"ddr3-{name}.json"
    if not (reuse and path.exists()):
        path.write_text(json.dumps(measure(*WITH_DDR3[name])))
    return json.loads(path.read_text())


def times_table(names, reuse):
    rows = []
    for name in filter(WITH_DDR3.get, names):
        (target, params, hz), cycles = WITH_DDR3[name], simulated(name, reuse)
        times = (1e3 * cycles[operation] / hz for operation in tables.OPERATIONS)
        rows.append([f"`{target}`", params, f"{hz / 1e6:g}", *times])
    header = ["Target", "Set", "MHz", "Key generation", "Encapsulation", "Decapsulation"]
    return tables.table(header, rows, labels=2)


def builds_table(names, reuse):
    rows = []
    for name in names:
        built = result(
            f"target-{name}", f"build --output {KEPT}/target-{name} {BUILDS[name]}", reuse
        )
        assert name not in WITH_DDR3 or built["profile"] == simulated(name, True)["profile"]
        figures = built["luts"], built["block_rams"], f"{built['mhz']:.1f}"
        rows.append([f"`{BUILDS[name]}`", *figures, round(built["seconds"] / 60)])
    return tables.table(
        ["Options of `build`", "LUTs", "Block RAMs", "Meets, MHz", "Minutes"], rows, labels=1
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.figures.targets", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"default: {', '.join(BUILDS)}")
    parser.add_argument("--reuse", action="store_true", help="skip the runs in build/bench")
    options, page = parser.parse_args(), ROOT / "docs" / "targets.md"
    names = options.rows or BUILDS
    found = {
        "ddr3": times_table(names, options.reuse),
        "targets": builds_table(names, options.reuse),
    }
    page.write_text(tables.fill(page.read_text(), found))


if __name__ == "__main__":
    main()
