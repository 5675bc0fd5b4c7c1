"""Times the research schemes on their boards, and rewrites that table of their page."""

from litepqc.sw.figures import tables
from litepqc.sw.figures.bitstreams import ROWS
from litepqc.sw.figures.results import ROOT, options_of, result

PAGE = ROOT / "docs/reference/research.md"
SHOWN = "ulx3s-qtesla", "i9-qtesla", "ulx3s-rlwe", "ulx3s-sike"
"""Rows of the bitstreams."""


def times(reuse: bool) -> str:
    def row(name: str) -> list[object]:
        [params], board = ROWS[name].sets, ROWS[name].name
        run = result(name, f"bench --params {params} --board {board}", reuse)
        each = (1e3 * wait["seconds"] for wait in run["times"].values())
        return [params, f"`{board}`", f"`{run['profile']}`", f"{run['clock_hz'] / 1e6:g}", *each]

    header = ["Set", "Board", "Profile", "MHz", "Key generation"]
    header += ["Signing or encapsulation", "Verification or decapsulation"]
    return tables.table(header, map(row, SHOWN), labels=3)


if __name__ == "__main__":
    tables.rewrite(PAGE, {"times": times(options_of(__doc__).reuse)})
