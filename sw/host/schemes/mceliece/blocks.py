"""Times cores alone in Amaranth's simulator, and checks each by plain arithmetic."""

from collections.abc import Callable
from random import Random

from litepqc.cores.mceliece.field.gf import multipliers_in
from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import FAST
from litepqc.cores.sim.trial import Trial
from litepqc.soc.schemes.mceliece import trials
from litepqc.soc.toolchain.cache import Announce, silent
from litepqc.sw.host.bench.report import BlockFigures
from litepqc.sw.host.errors import DeviceError

CODE = CODES["mceliece6960119"]
LOCATOR_LANES, FFT_LANES = 32, 64
PRODUCT_LANES = 8
MATRIX = 128, 512


def measure_blocks(progress: Announce = silent) -> list[BlockFigures]:
    field, t, q = CODE.field, CODE.t, CODE.q

    def timed(
        name: str, published: tuple[int, int], trial: Callable[[Random], Trial]
    ) -> BlockFigures:
        progress(f"Simulating: {name}")
        multipliers = multipliers_in(trial(Random(0)).core)
        return BlockFigures(name, cycles(trial(Random(0))), multipliers, *published)

    return [
        timed(
            f"Merge sort of {q} keys",
            (147_505, 0),
            lambda random: trials.sort(random, field.m, FAST.sort_stages),
        ),
        timed(
            f"Berlekamp-Massey, t = {t}",
            (2_619, 120),
            lambda random: trials.locator(random, field, t, LOCATOR_LANES),
        ),
        timed(
            f"FFT, {q} points, degree {t}",
            (603, 72),
            lambda random: trials.fft(random, field, t, FFT_LANES),
        ),
        timed(
            f"Fisher-Yates shuffle of {q}, not constant-time",
            (23_635, 0),
            lambda random: trials.shuffle(random, field.m),
        ),
        timed(
            f"Karatsuba product, t = {t}",
            (377, 20),
            lambda random: trials.product(random, CODE, PRODUCT_LANES, karatsuba=True, count=1),
        ),
        timed(
            "GF(2) reduction, {} × {}".format(*MATRIX),
            (0, 0),
            lambda random: trials.reduction(random, *MATRIX),
        ),
    ]


def cycles(trial: Trial) -> int:
    """From the first word that is offered to the last that comes out, which must all be right."""
    result = trial.feed.run()
    if trial.fault(result):
        name = type(trial.core).__name__
        raise DeviceError(f"{name} gives a wrong result, so no figure is reported")
    return result.cycles
