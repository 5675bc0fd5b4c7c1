"""Builds the stale or missing rows of the bitstream table, and records them in routed.json.

That file gives each simulated board its clock, so run `litepqc.sw.figures` afterwards.
"""

import json
import sys
from dataclasses import asdict, replace
from typing import NamedTuple

from litepqc.cores.build import Build
from litepqc.soc.fpga import bitstream, routed
from litepqc.soc.fpga.boards import BOARDS, Board
from litepqc.soc.fpga.routed import RoutedBuild, RoutedEngine
from litepqc.soc.fpga.sharing import EngineRequest, choose_builds
from litepqc.sw.figures import tables
from litepqc.sw.figures.results import KEPT, options_of, result
from litepqc.sw.host.cli.options import flag, one_of, option, positive
from litepqc.sw.host.profiles import find_profile
from litepqc.sw.host.schemes import find_set


class Row(NamedTuple):
    name: str
    """The board's."""
    sets: list[str]
    ethernet: bool = False
    profile: str | None = None

    @classmethod
    def of(cls, build: RoutedBuild) -> "Row":
        sets = [engine.params for engine in build.engines]
        return cls(build.board, sets, build.ethernet, build.given_profile)

    @property
    def board(self) -> Board:
        return BOARDS[self.name].with_ethernet(self.ethernet)

    def builds(self) -> list[Build]:
        sets = map(find_set, self.sets)
        requests = [
            EngineRequest(s, find_profile(self.profile, s) if self.profile else None) for s in sets
        ]
        return choose_builds(self.board, requests)


ROWS = {
    "ulx3s": Row("ulx3s-85f", ["mceliece348864f"]),
    "ulx3s-460896": Row("ulx3s-85f", ["mceliece460896f"]),
    "ulx3s-8192128": Row("ulx3s-85f", ["mceliece8192128f"]),
    "ecpix5": Row("ecpix5-85f", ["mceliece348864f"]),
    "ecpix5-460896": Row("ecpix5-85f", ["mceliece460896f"]),
    "ecpix5-8192128": Row("ecpix5-85f", ["mceliece8192128f"]),
    "i9": Row("colorlight-i9", ["mceliece348864f"]),
    "i5": Row("colorlight-i5", ["mceliece348864f"]),
    "ecpix5-ethernet": Row("ecpix5-85f", ["mceliece348864f"], ethernet=True),
    "ecpix5-460896-ethernet": Row("ecpix5-85f", ["mceliece460896f"], ethernet=True),
    "i9-ethernet": Row("colorlight-i9", ["mceliece348864f"], ethernet=True),
    "ulx3s-hardened": Row("ulx3s-85f", ["mceliece348864f"], profile="hardened"),
    "toy": Row("ulx3s-12f", ["m=6,t=4,n=56f"]),
    "ulx3s-frodo-640": Row("ulx3s-85f", ["FrodoKEM-640-SHAKE"]),
    "ulx3s-frodo-976": Row("ulx3s-85f", ["FrodoKEM-976-SHAKE"]),
    "ulx3s-frodo-aes": Row("ulx3s-85f", ["FrodoKEM-640-AES"]),
    "i9-frodo": Row("colorlight-i9", ["FrodoKEM-976-SHAKE"]),
    "i9-frodo-aes": Row("colorlight-i9", ["FrodoKEM-976-AES"]),
    "i5-frodo": Row("colorlight-i5", ["FrodoKEM-976-SHAKE"]),
    "i5-frodo-aes": Row("colorlight-i5", ["FrodoKEM-640-AES"]),
    "ulx3s-hybrid": Row("ulx3s-85f", ["mceliece348864f", "FrodoKEM-976-SHAKE"]),
    "ulx3s-mlkem": Row("ulx3s-85f", ["ML-KEM-768"]),
    "i5-mlkem": Row("colorlight-i5", ["ML-KEM-768"]),
    "ulx3s-with-mlkem": Row("ulx3s-85f", ["mceliece348864f", "ML-KEM-768"]),
    "ulx3s-xmss": Row("ulx3s-85f", ["XMSS-SHA2_10_256"]),
    "i9-xmss": Row("colorlight-i9", ["XMSS-SHA2_10_256"]),
    "i5-xmss": Row("colorlight-i5", ["XMSS-SHA2_10_256"]),
    "ulx3s-qtesla": Row("ulx3s-85f", ["qTESLA-p-I"]),
    "i9-qtesla": Row("colorlight-i9", ["qTESLA-p-I"]),
    "ulx3s-rlwe": Row("ulx3s-85f", ["BinaryRingLWE-256"]),
    "ulx3s-sike": Row("ulx3s-85f", ["SIKEp434"]),
}


def state(name: str) -> str:
    """Whether the row is missing, stale, or current: routed from today's design."""
    digests = {b.digest for b in routed.routed_builds() if Row.of(b) == ROWS[name]}
    if not any(digests):
        return "stale" if digests else "missing"
    today = bitstream.digest_of(ROWS[name].board, ROWS[name].builds())
    return "current" if digests == {today} else "stale"


def build(name: str, seeds: int, reuse: bool) -> RoutedBuild:
    """The best of so many `seeds`, from the best that is known upwards."""
    board, sets, ethernet, profile = ROWS[name]
    width, folder = BOARDS[board].port_width, KEPT / f"bitstream-{name}"
    engines = tuple(
        RoutedEngine(
            each.scheme.name,
            each.params.name,
            each.scheme.sizes(each.memory(width)),
            replace(each.profile, port_width=width),
        )
        for each in ROWS[name].builds()
    )
    options = " ".join(f"--params {each}" for each in sets) + " --ethernet" * ethernet
    options += f" --profile {profile}" if profile else ""
    line = f"build --board {board} {options} --seeds {seeds} --output {folder}"
    built = result(folder.name, line, reuse)
    profiles = [each["profile"] for each in (built, *built.get("beside", ()))]
    assert profiles == [each.profile.name for each in engines], "the default has changed"
    copied = ("seed", "luts", "flip_flops", "block_rams", "dsps", "clock_hz", "digest")
    return RoutedBuild(
        board=board,
        engines=engines,
        **{key: built[key] for key in copied},
        mhz=round(built["mhz"], 1),
        minutes=round(built["seconds_alone"] / 60),
        ethernet=ethernet,
        given_profile=profile,
    )


def record(new: RoutedBuild) -> None:
    """In the place of that design's rows. The file keeps only the designs of `ROWS`."""
    others = (b for b in routed.routed_builds() if Row.of(b) != Row.of(new))
    rows = [*others, new]
    ordered = [asdict(b) for row in ROWS.values() for b in rows if Row.of(b) == row]
    draft = routed.FILE.with_suffix(".draft")
    draft.write_text(json.dumps(ordered, indent=1) + "\n")
    draft.replace(routed.FILE)
    routed.routed_builds.cache_clear()


def table() -> str:
    header = ["Board", "Set", "Seed", "LUTs", "Flip-flops", "Block RAMs", "DSPs"]
    header += ["Engine meets, MHz", "Its clock, MHz", "Minutes"]
    rows = [
        [
            f"`{b.board}`{' with Ethernet' * b.ethernet}",
            " and ".join(Row.of(b).sets) + f", `{b.given_profile}`" * bool(b.given_profile),
            *(b.seed, b.luts, b.flip_flops),
            *(f"{b.block_rams} of {BOARDS[b.board].block_rams}", b.dsps),
            *(f"{b.mhz:.1f}", f"{b.clock_hz / 1e6:g}", b.minutes or ""),
        ]
        for b in routed.routed_builds()
    ]
    return tables.table(header, rows, labels=2)


def main() -> None:
    options = options_of(
        __doc__,
        ROWS,
        one_of(
            flag("--check", "only say which rows are stale or missing, and fail if any is"),
            flag("--force", "also route the rows that are current"),
        ),
        option("--seeds", "N", "record the best of this many seeds", type=positive, default=1),
    )
    outdated = False
    for row in options.rows:
        print(f"{row}: {(found := state(row))}", flush=True)
        outdated |= found != "current"
        if options.force or (found != "current" and not options.check):
            record(build(row, options.seeds, options.reuse))
    if options.check and outdated:
        sys.exit(1)


if __name__ == "__main__":
    main()
