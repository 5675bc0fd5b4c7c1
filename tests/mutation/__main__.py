"""Runs the campaign, and rewrites its table in docs/reference/blocks.md."""

from argparse import ArgumentParser
from collections import Counter

from litepqc.cores.schemes import SCHEMES
from litepqc.sw.figures import tables
from litepqc.sw.figures.results import ROOT
from tests.mutation.campaign import CAUGHT, HARMLESS, HUNG, SURVIVED, UNBUILT, campaign


def table(counts):
    named = {SCHEMES[name].title: each for name, each in counts.items()}
    rows = []
    for title, each in (named | {"**All**": sum(counts.values(), Counter())}).items():
        changing = each[CAUGHT] + each[SURVIVED] + each[HUNG]
        failed = f"{each[CAUGHT]} ({each[CAUGHT] / changing:.1%})" if changing else ""
        rows.append([title, changing, failed, each[HARMLESS], each[UNBUILT]])
    header = [
        "Scheme",
        "Changes of a result",
        "Those that `core` fails",
        "No change of a result",
        "Not built",
    ]
    return tables.table(header, rows, labels=1)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, metavar="N", help="try only N mutants, at random")
    counts = campaign(parser.parse_args().sample)
    tables.rewrite(ROOT / "docs/reference/blocks.md", {"mutation": table(counts)})
