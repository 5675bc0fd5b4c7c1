"""How long a bitstream takes to build: a power of its LUTs, fitted to the routed ones."""

from math import exp, log
from statistics import LinearRegression, linear_regression

from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.soc.fpga.routed import routed_builds


def predict_minutes(luts: int) -> int:
    power, offset = _fit()
    return round(exp(offset) * luts**power)


def luts_within(minutes: int) -> int:
    """The most that are predicted to take so many minutes."""
    power, offset = _fit()
    return int(((minutes + 0.5) / exp(offset)) ** (1 / power))


def _fit() -> LinearRegression:
    points = (
        (log(build.luts), log(build.minutes))
        for build in routed_builds()
        if build.minutes and build.engines[0].scheme == MCELIECE.name
    )
    return linear_regression(*zip(*points, strict=True))
