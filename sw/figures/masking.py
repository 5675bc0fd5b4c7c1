"""Tests a hardened decapsulation's traces, and rewrites a table of docs/reference/hardening.md."""

from litepqc.sw.figures import tables
from litepqc.sw.figures.results import ROOT, options_of, result

PAGE = ROOT / "docs/reference/hardening.md"
PLAIN, CONFIRMED = "m=6,t=4,n=56", "m=6,t=4,n=56pc"
RUNS = {
    "key": ("decap", CONFIRMED, 1_000_000),
    "verdict": ("decap_verdict", CONFIRMED, 1_000_000),
    "error": ("decap_error", PLAIN, 1_000_000),
    "zero": ("decap --zero-masks", CONFIRMED, 4_096),
    "second": ("decap --order 2", CONFIRMED, 16_384),
}


def traces(reuse: bool) -> str:
    def row(name: str, test: str, params: str, count: int) -> list[object]:
        line = f"leakage {test} --params {params} --profile hardened --traces {count}"
        run = result(f"masking-{name}", line, reuse)
        counts = (run[key] for key in ("traces", "cycles", "leaking_cycles", "max_t", "threshold"))
        return [f"`{test}`", params, *counts]

    header = ["Test", "Set", "Traces", "Cycles", "Those that leak", r"Highest \|t\|", "Threshold"]
    return tables.table(header, (row(name, *run) for name, run in RUNS.items()), labels=2)


if __name__ == "__main__":
    tables.rewrite(PAGE, {"traces": traces(options_of(__doc__).reuse)})
