"""Builds each row of the bitstream table, and records it in soc/fpga/routed.json.

That file gives each simulated board its clock, so run `python -m tests.figures` afterwards.
"""

import argparse
import json
from dataclasses import asdict, replace

from litepqc.soc.fpga import routed
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.fpga.defaults import SEED
from litepqc.soc.fpga.fit import choose_profile
from litepqc.soc.fpga.routed import RoutedBuild
from litepqc.sw.host.schemes.mceliece.parameter_sets import parameter_set
from tests.figures import tables
from tests.figures.results import KEPT, result

ROWS = {
    "ulx3s": ("ulx3s-85f", "mceliece348864f", SEED),
    "ulx3s-other-seed": ("ulx3s-85f", "mceliece348864f", 1),
    "ulx3s-460896": ("ulx3s-85f", "mceliece460896f", SEED),
    "ulx3s-8192128": ("ulx3s-85f", "mceliece8192128f", SEED),
    "i9": ("colorlight-i9", "mceliece348864f", SEED),
    "i5": ("colorlight-i5", "mceliece348864f", SEED),
    "toy": ("ulx3s-12f", "m=6,t=4,n=56f", SEED),
}


def build(name, reuse):
    board, params, seed = ROWS[name]
    code, folder = parameter_set(params).code, KEPT / f"bitstream-{name}"
    profile = replace(choose_profile(board, code, None), port_width=BOARDS[board].port_width)
    line = f"build --board {board} --params {params} --placer-seed {seed} --output {folder}"
    built = result(folder.name, line, reuse)
    assert built["profile"] == profile.name, "the default profile has changed since that build"
    figures = (built[key] for key in ("luts", "flip_flops", "block_rams"))
    clocks = round(built["mhz"], 1), built["clock_hz"]
    sizes, minutes = [code.m, code.t, code.n], round(built["seconds"] / 60)
    return RoutedBuild(board, params, sizes, profile, seed, *figures, *clocks, minutes)


def record(new):
    rows = {(b.board, b.params, b.seed): b for b in (*routed.routed_builds(), new)}
    ordered = [asdict(rows[key]) for key in ROWS.values() if key in rows]
    routed.FILE.write_text(json.dumps(ordered, indent=1) + "\n")
    routed.routed_builds.cache_clear()


def table():
    header = ["Board", "Set", "Seed", "LUTs", "Flip-flops", "Block RAMs"]
    header += ["Engine meets, MHz", "Its clock, MHz", "Minutes"]
    rows = [
        [
            *(f"`{b.board}`", b.params, b.seed, b.luts, b.flip_flops),
            f"{b.block_rams} of {BOARDS[b.board].block_rams}",
            *(f"{b.mhz:.1f}", f"{b.clock_hz / 1e6:g}", b.minutes),
        ]
        for b in routed.routed_builds()
    ]
    return tables.table(header, rows, labels=2)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.figures.bitstreams", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"default: {', '.join(ROWS)}")
    parser.add_argument("--reuse", action="store_true", help="skip the builds in build/bench")
    options = parser.parse_args()
    for name in options.rows or ROWS:
        record(build(name, options.reuse))


if __name__ == "__main__":
    main()
