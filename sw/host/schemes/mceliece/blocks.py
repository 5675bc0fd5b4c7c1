"""Times cores alone in Amaranth's simulator, and checks each by plain arithmetic."""

from dataclasses import replace

from litepqc.cores.mceliece.field.gf import multipliers_in
from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import FAST
from litepqc.soc.schemes.mceliece.blocks import arithmetic, keys, ordering
from litepqc.soc.toolchain.cache import Announce, silent
from litepqc.sw.host.bench.report import BlockFigures
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.lab import Block, check

CODE = CODES["mceliece6960119"]
LOCATOR_LANES, FFT_LANES = 32, 64
PRODUCT_LANES = 8
MATRIX = 128, 512


def measure_blocks(progress: Announce = silent) -> list[BlockFigures]:
    field, t, q = CODE.field, CODE.t, CODE.q

    def timed(name: str, published: tuple[int, int], block: Block) -> BlockFigures:
        progress(f"Simulating: {name}")
        return BlockFigures(name, cycles(block), multipliers_in(block.core()), *published)

    product = arithmetic.poly_multiplier(CODE, PRODUCT_LANES, karatsuba=True)
    return [
        timed(
            f"Merge sort of {q} keys",
            (147_505, 0),
            ordering.sorter(field.m, FAST.sort_stages),
        ),
        timed(
            f"Berlekamp-Massey, t = {t}",
            (2_619, 120),
            arithmetic.berlekamp_massey(field, t, LOCATOR_LANES),
        ),
        timed(
            f"FFT, {q} points, degree {t}",
            (603, 72),
            arithmetic.fft(field, t, FFT_LANES),
        ),
        timed(
            f"Fisher-Yates shuffle of {q}, not constant-time",
            (23_635, 0),
            ordering.shuffle(field.m),
        ),
        timed(
            f"Karatsuba product, t = {t}",
            (377, 20),
            replace(product, inputs=product.rare["a square alone"]),
        ),
        timed(
            "GF(2) reduction, {} × {}".format(*MATRIX),
            (0, 0),
            keys.gf2_systemizer(*MATRIX),
        ),
    ]


def cycles(block: Block) -> int:
    """From the first word that is offered to the last that comes out, which must all be right."""
    found = check(replace(block, reference=None), trials=1, simulator="amaranth")
    if not found.passed:
        name = type(block.core()).__name__
        raise DeviceError(f"{name} gives a wrong result, so no figure is reported")
    return found.cycles
