"""Builds each row of the bitstream table, and records it in soc/fpga/routed.json.

That file gives each simulated board its clock, so run `litepqc.sw.figures` afterwards.
"""

import json
from dataclasses import asdict, replace

from litepqc.soc.fpga import routed
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.fpga.defaults import SEED
from litepqc.soc.fpga.routed import RoutedBuild, RoutedEngine
from litepqc.soc.fpga.sharing import EngineRequest, choose_builds
from litepqc.sw.figures import tables
from litepqc.sw.figures.results import KEPT, options_of, result
from litepqc.sw.host.schemes import find_set

ROWS = {
    "ulx3s": ("ulx3s-85f", ["mceliece348864f"], SEED),
    "ulx3s-other-seed": ("ulx3s-85f", ["mceliece348864f"], 1),
    "ulx3s-460896": ("ulx3s-85f", ["mceliece460896f"], SEED),
    "ulx3s-8192128": ("ulx3s-85f", ["mceliece8192128f"], SEED),
    "i9": ("colorlight-i9", ["mceliece348864f"], SEED),
    "i5": ("colorlight-i5", ["mceliece348864f"], SEED),
    "toy": ("ulx3s-12f", ["m=6,t=4,n=56f"], SEED),
    "ulx3s-frodo-640": ("ulx3s-85f", ["FrodoKEM-640-SHAKE"], SEED),
    "ulx3s-frodo-976": ("ulx3s-85f", ["FrodoKEM-976-SHAKE"], SEED),
    "ulx3s-frodo-aes": ("ulx3s-85f", ["FrodoKEM-640-AES"], SEED),
    "i9-frodo": ("colorlight-i9", ["FrodoKEM-976-SHAKE"], SEED),
    "i9-frodo-aes": ("colorlight-i9", ["FrodoKEM-976-AES"], SEED),
    "i5-frodo": ("colorlight-i5", ["FrodoKEM-976-SHAKE"], SEED),
    "i5-frodo-aes": ("colorlight-i5", ["FrodoKEM-640-AES"], SEED),
    "ulx3s-hybrid": ("ulx3s-85f", ["mceliece348864f", "FrodoKEM-976-SHAKE"], SEED),
    "ulx3s-xmss": ("ulx3s-85f", ["XMSS-SHA2_10_256"], SEED),
    "i9-xmss": ("colorlight-i9", ["XMSS-SHA2_10_256"], SEED),
    "i5-xmss": ("colorlight-i5", ["XMSS-SHA2_10_256"], SEED),
}


def build(name: str, reuse: bool) -> RoutedBuild:
    board, sets, seed = ROWS[name]
    width, folder = BOARDS[board].port_width, KEPT / f"bitstream-{name}"
    engines = tuple(
        RoutedEngine(
            each.scheme.name,
            each.params.name,
            each.scheme.sizes(each.memory(width)),
            replace(each.profile, port_width=width),
        )
        for each in choose_builds(BOARDS[board], [EngineRequest(find_set(each)) for each in sets])
    )
    options = " ".join(f"--params {each}" for each in sets)
    line = f"build --board {board} {options} --placer-seed {seed} --output {folder}"
    built = result(folder.name, line, reuse)
    profiles = [each["profile"] for each in (built, *built.get("beside", ()))]
    assert profiles == [each.profile.name for each in engines], "the default has changed"
    return RoutedBuild(
        board=board,
        seed=seed,
        engines=engines,
        **{key: built[key] for key in ("luts", "flip_flops", "block_rams", "dsps", "clock_hz")},
        mhz=round(built["mhz"], 1),
        minutes=round(built["seconds"] / 60),
    )


def _names(build: RoutedBuild) -> list[str]:
    return [engine.params for engine in build.engines]


def record(new: RoutedBuild) -> None:
    rows = {repr((b.board, _names(b), b.seed)): b for b in (*routed.routed_builds(), new)}
    ordered = [asdict(rows[key]) for key in map(repr, ROWS.values()) if key in rows]
    routed.FILE.write_text(json.dumps(ordered, indent=1) + "\n")
    routed.routed_builds.cache_clear()


def table() -> str:
    header = ["Board", "Set", "Seed", "LUTs", "Flip-flops", "Block RAMs", "DSPs"]
    header += ["Engine meets, MHz", "Its clock, MHz", "Minutes"]
    rows = [
        [
            *(f"`{b.board}`", " and ".join(_names(b)), b.seed, b.luts, b.flip_flops),
            *(f"{b.block_rams} of {BOARDS[b.board].block_rams}", b.dsps),
            *(f"{b.mhz:.1f}", f"{b.clock_hz / 1e6:g}", b.minutes or ""),
        ]
        for b in routed.routed_builds()
    ]
    return tables.table(header, rows, labels=2)


if __name__ == "__main__":
    options = options_of(__doc__, ROWS)
    for row in options.rows:
        record(build(row, options.reuse))
