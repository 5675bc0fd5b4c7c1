"""The frontier of an exploration, as a table and as a picture."""

import csv
import io
from dataclasses import asdict

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from litepqc.cores.mceliece.interface import Operation
from litepqc.soc.schemes.mceliece.exploration import Candidate, Exploration
from litepqc.soc.schemes.mceliece.prediction.build_time import predict_minutes
from litepqc.sw.host.pictures import png_and_svg

_TITLES = {
    "keygen": "A successful attempt at a key",
    "encap": "Encapsulation",
    "decap": "Decapsulation",
}


def figures(candidate: Candidate, operations: tuple[Operation, ...]) -> dict[str, int | None]:
    """An operation that the engine lacks has no cycles."""

    def cycles(name: str, operation: Operation) -> int | None:
        return round(getattr(candidate.cycles, name)) if operation in operations else None

    return {
        "cycles": cycles("keygen", Operation.KEYGEN),
        "encap_cycles": cycles("encap", Operation.ENCAP),
        "load_cycles": cycles("load", Operation.DECAP),
        "decap_cycles": cycles("decap", Operation.DECAP),
        "clock_hz": candidate.clock_hz,
        **asdict(candidate.size),
        "build_minutes": predict_minutes(candidate.size.luts),
    }


def milliseconds(candidate: Candidate, timed: str) -> float:
    return 1e3 * getattr(candidate.cycles, timed) / candidate.clock_hz


def as_csv(found: Exploration, operations: tuple[Operation, ...]) -> bytes:
    rows = [
        {"best": str(each is found.best).lower(), "ms": f"{milliseconds(each, found.timed):.5g}"}
        | figures(each, operations)
        | {key: str(value).lower() for key, value in asdict(each.profile).items() if key != "name"}
        for each in found.frontier
    ]
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def plot(title: str, found: Exploration) -> list[bytes]:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    points = [(each.size.luts, milliseconds(each, found.timed)) for each in found.frontier]
    axes.step(*zip(*points, strict=True), where="post", marker=".", label="frontier")
    axes.plot(*points[found.frontier.index(found.best)], "*", markersize=14, label="best")
    axes.set(title=title, xlabel="LUTs of the whole SoC", yscale="log")
    axes.set_ylabel(f"{_TITLES[found.timed]}, ms")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5, 7)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    return png_and_svg(figure)
