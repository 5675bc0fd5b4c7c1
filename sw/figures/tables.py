"""Markdown tables, from the JSON of `litepqc bench` and `litepqc leakage`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from operator import sub
from pathlib import Path

from litepqc.cores.mceliece.profiles import PROFILES
from litepqc.soc.markdown import markdown_table
from litepqc.sw.figures.results import Json
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.schemes.mceliece.baselines import PUBLISHED
from litepqc.sw.host.schemes.mceliece.software import HERE
from litepqc.sw.host.tables import cell

OPERATIONS = ("keygen", "encap", "decap")
OWN = ("2048", "3307")
AGAINST_SOFTWARE = ("ulx3s", "ulx3s-460896", "ulx3s-8192128")
COMPARED = ("fast", "6960119", "wide", *OWN, "ulx3s-plain", "i5-plain", *AGAINST_SOFTWARE)
KINDS = ("luts", "flip_flops", "block_rams")


def fill(page: str, tables: Mapping[str, str]) -> str:
    """Puts each table under the comment that names it, in place of the one that is there."""
    for name, table in tables.items():
        mark = f"<!-- table: {name} -->\n"
        if mark not in page:
            raise ValueError(f"the page has no place for the table {name}")
        before, _, after = page.partition(mark)
        page = before + mark + table + re.sub(r"\A(\|.*\n)*", "", after)
    return page


def rewrite(page: Path, tables: Mapping[str, str]) -> None:
    page.write_text(fill(page.read_text(), tables))


def calls(run: Json) -> tuple[int, int, int]:
    """The cycles of a mean key, an encapsulation, and a decapsulation that loads its key."""
    each = {name: operation["cycles"] for name, operation in run["operations"].items()}
    return run["keys"]["mean"], each["encap"], each["load"] + each["decap"]


def all_tables(runs: Mapping[str, Json]) -> dict[str, str]:
    return {
        "cycles": cycles(runs.values()),
        "times": times(run for run in runs.values() if run["board"]),
        "ratios": ratios(runs[name] for name in COMPARED),
        "software": software(runs[name] for name in AGAINST_SOFTWARE),
        "area": area([run for run in runs.values() if run["area"]]),
        "blocks": blocks(runs["fast"]),
    }


def headline(runs: Mapping[str, Json]) -> str:
    """The plain set beside the published design for it, and the `f` form beside libmceliece."""

    def both(cycles: int, seconds: float | None) -> str:
        return f"{cell(cycles)} ({cell(1e3 * seconds)} ms)" if seconds else cell(cycles)

    def ours(title: str, run: Json) -> list[str]:
        seconds = (run["times"] and run["times"][name]["seconds"] for name in OPERATIONS)
        return [title, run["params"], *map(both, calls(run), seconds)]

    def on(board: str, run: Json) -> str:
        return f"litepqc on a {board} (simulated; {run['clock_hz'] / 1e6:g} MHz)"

    def theirs(design: Design) -> list[str]:
        assert design.mhz
        figures = (both(cycles, cycles / design.mhz / 1e6) for cycles in design.cycles.values())
        return [f"{design.name} (published; Artix-7, {design.mhz} MHz)", design.code, *figures]

    fast, light = (design for design in PUBLISHED if design.name.startswith("Chen et al."))
    rows = [
        ours("litepqc `fast`, memory without wait states", runs["fast"]),
        ours(on("ULX3S 85F", runs["ulx3s-plain"]), runs["ulx3s-plain"]),
        theirs(fast),
        ours(on("Colorlight i5", runs["i5-plain"]), runs["i5-plain"]),
        theirs(light),
        ours(on("ULX3S 85F", runs["ulx3s"]), runs["ulx3s"]),
        libmceliece(runs["ulx3s"]),
    ]
    header = ["", "Set", "Key generation", "Encapsulation", "Key loading and decapsulation"]
    return table(header, rows, labels=2)


def libmceliece(run: Json) -> list[str]:
    """Its row of the headline."""
    [timed] = (other for other in run["ratios"] if other["design"] == f"libmceliece{HERE}")
    figures = (f"({cell(1e3 * timed['seconds'][name])} ms)" for name in OPERATIONS)
    return [f"libmceliece (measured; one core of {timed['processor']})", run["params"], *figures]


def profile_name(run: Json) -> str:
    """A profile from a file goes by that file's name, less the hash of its settings."""
    return run["profile"] if run["profile"] in PROFILES else run["profile"].rpartition("-")[0]


def total(run: Json, kind: str) -> int:
    return sum(core[kind] for core in run["area"].values())


def cycles(runs: Iterable[Json]) -> str:
    header = ["Set", "Profile", "Board", "Successful attempt", "Failed attempt", "Mean per key"]
    header += ["99th percentile", "Encapsulation", "Key loading", "Decapsulation"]

    def row(run: Json) -> list[object]:
        keys = run["keys"]
        rest = (run["operations"][name]["cycles"] for name in ("encap", "load", "decap"))
        failure = max(keys["failures"], default="")
        per_key = keys["mean"], keys["percentile_99"]
        return [*_setting(run), keys["attempt"], failure, *per_key, *rest]

    return table(header, map(row, runs), labels=3)


def times(runs: Iterable[Json]) -> str:
    header = ["Set", "Board", "MHz", "Key generation", "Encapsulation"]
    header += ["Key loading and decapsulation", "Decapsulation alone"]

    def both(wait: Json) -> str:
        return f"{cell(1e3 * wait['seconds'])} ({cell(1e3 * wait['seconds_with_link'])})"

    def row(run: Json) -> list[object]:
        hz, waits = run["clock_hz"], (both(run["times"][name]) for name in OPERATIONS)
        alone = 1e3 * run["operations"]["decap"]["cycles"] / hz
        return [run["params"], f"`{run['board']}`", f"{hz / 1e6:g}", *waits, alone]

    return table(header, map(row, runs), labels=2)


def ratios(runs: Iterable[Json]) -> str:
    header = ["Ours", "Theirs", "In", "Key generation", "Encapsulation", "Decapsulation"]
    rows = [
        [", ".join(filter(None, _setting(run))), other["design"].removesuffix(HERE), unit]
        + [other[unit].get(name, "") for name in OPERATIONS]
        for run in runs
        for other in run["ratios"]
        for unit in ("cycles", "time")
        if other[unit] and _worth_showing(run, other["design"])
    ]
    return table(header, rows, labels=3)


def software(runs: Iterable[Json]) -> str:
    header = ["Set", "Library", "Processor", "Key generation", "Encapsulation", "Decapsulation"]
    rows = [
        [run["params"], other["design"].removesuffix(HERE), other["processor"]]
        + [1e3 * other["seconds"][name] for name in OPERATIONS]
        for run in runs
        for other in run["ratios"]
        if other["processor"]
    ]
    return table(header, rows, labels=3)


def _worth_showing(run: Json, design: str) -> bool:
    """Each of ours meets the designs of its own class and form: `bench` prints every pair."""
    if design.startswith("Chen et al."):
        wanted = "lightweight" if run["board"] == "colorlight-i5" else "high speed"
        return design.endswith(wanted) and not run["params"].endswith("f")
    if design.endswith(HERE):
        return bool(run["board"]) and run["params"].endswith("f")
    return design.endswith(("time", *OWN))


def area(runs: Sequence[Json]) -> str:
    names = (f"{r['params'].removesuffix('f')} `{r['board'] or profile_name(r)}`" for r in runs)
    cores = dict.fromkeys(core for run in reversed(runs) for core in run["area"])
    cores |= dict.fromkeys(core for run in runs for core in run["area"])

    def size(figures: Json | None) -> str:
        return " / ".join(cell(figures[kind]) for kind in KINDS) if figures else ""

    rows = [[core, *(size(run["area"].get(core)) for run in runs)] for core in cores]
    rows.append(["**Total**", *(size({kind: total(run, kind) for kind in KINDS}) for run in runs)])
    return table(["Core", *names], rows, labels=1)


def blocks(run: Json) -> str:
    header = ["Block", "Cycles", "Multipliers", "Wang's cycles", "Wang's multipliers"]
    rows = ([figure or "" for figure in block.values()] for block in run["blocks"])
    return table(header, rows, labels=1)


def predictions(checks: Iterable[Json]) -> str:
    def both(predicted: int, real: int) -> str:
        return f"{predicted:,} ({predicted / real - 1:+.1%})".replace("-", "−")

    header = ["Board", "Set", "Cycles of a key", "Of a decapsulation", "LUTs", "Block RAMs"]
    rows = [
        [f"`{check['board']}`", check["params"]]
        + [both(*check[key]) for key in ("cycles", "decap_cycles", "luts")]
        + ["{} ({:+})".format(check["block_rams"][0], sub(*check["block_rams"]))]
        for check in checks
    ]
    return table(header, rows, labels=2)


def leakage(run: Json) -> str:
    stages = run["stages"] | {"**All**": run}
    rows = [
        [name.replace("_", " ").capitalize() if name.islower() else name]
        + [stage[key] for key in ("cycles", "leaking_cycles", "max_t")]
        for name, stage in stages.items()
    ]
    control = "some" if run["control_max_t"] > run["threshold"] else 0
    rows.append(["The control", run["cycles"], control, run["control_max_t"]])
    header = ["Stage", "Cycles", f"Those above {run['threshold']}", "Highest \\|t\\|"]
    return table(header, rows, labels=1)


def _setting(run: Json) -> list[str]:
    return [run["params"], f"`{profile_name(run)}`", f"`{run['board']}`" if run["board"] else ""]


def table(header: Sequence[str], rows: Iterable[Iterable[object]], *, labels: int) -> str:
    return markdown_table(header, ([*map(cell, row)] for row in rows), labels)
