"""Builds some targets of litex-boards, and rewrites their table in docs/reference/targets.md."""

from collections.abc import Iterable

from litepqc.sw.figures import tables
from litepqc.sw.figures.results import KEPT, ROOT, Json, options_of, result

PAGE = ROOT / "docs/reference/targets.md"
BUILDS = {
    "orangecrab": "--target gsd_orangecrab --params mceliece348864f -- --device 85F",
    "tang-nano": "--target sipeed_tang_nano_20k --params mceliece348864f --operations encap,decap "
    "-- --cpu-variant minimal",
}


def build(name: str, reuse: bool) -> Json:
    return result(f"target-{name}", f"build --output {KEPT}/target-{name} {BUILDS[name]}", reuse)


def table(names: Iterable[str], reuse: bool) -> str:
    rows: list[list[object]] = []
    for name in names:
        built = build(name, reuse)
        figures = built["luts"], built["block_rams"], f"{built['mhz']:.1f}"
        rows.append([f"`{BUILDS[name]}`", *figures, round(built["seconds"] / 60)])
    header = ["Options of `build`", "LUTs", "Block RAMs", "Meets, MHz", "Minutes"]
    return tables.table(header, rows, labels=1)


if __name__ == "__main__":
    options = options_of(__doc__, BUILDS)
    tables.rewrite(PAGE, {"targets": table(options.rows, options.reuse)})
