"""Times three cores alone in Amaranth's simulator, and checks each by plain arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import xor
from random import Random
from typing import Any

from amaranth.sim import Simulator
from amaranth.sim._async import SimulatorContext  # The stubs omit the public re-export.

from litepqc.cores.berlekamp_massey import BerlekampMassey
from litepqc.cores.fft import AdditiveFFT
from litepqc.cores.gf import Field
from litepqc.cores.params import CODES
from litepqc.cores.profiles import FAST
from litepqc.cores.sort import Sorter
from litepqc.soc.cache import Progress, silent
from litepqc.sw.host.errors import DeviceError

CODE = CODES["mceliece6960119"]
LOCATOR_LANES, FFT_LANES = 32, 64
LOCATOR_MULTIPLIERS = 2 * LOCATOR_LANES + 1 + 4  # Two a lane, the quotient's and the inverter's.
FFT_MULTIPLIERS = FFT_LANES + 6  # Radix conversion has one for each twist.

_MAX_CYCLES = 200_000


@dataclass(frozen=True)
class Block:
    """Our figures for a core, beside those that Wang published for the same work."""

    name: str
    cycles: int
    multipliers: int
    published_cycles: int
    published_multipliers: int


def measure_blocks(progress: Progress = silent) -> list[Block]:
    field, t = CODE.field, CODE.t
    progress("Simulating the sorter")
    sort = time_sort(field.m, FAST.sort_stages)
    progress("Simulating Berlekamp-Massey")
    locator = time_locator(field, t, LOCATOR_LANES)
    progress("Simulating the FFT")
    fft = time_fft(field, t, FFT_LANES)
    return [
        Block(f"Merge sort of {CODE.q} keys", sort, 0, 147_505, 0),
        Block(f"Berlekamp-Massey, t = {t}", locator, LOCATOR_MULTIPLIERS, 2_619, 120),
        Block(f"FFT, {CODE.q} points, degree {t}", fft, FFT_MULTIPLIERS, 603, 72),
    ]


def time_sort(index_bits: int, stages: int) -> int:
    keys = Random(0).sample(range(2**32), 2**index_bits)
    order, cycles = _stream(Sorter(index_bits, stages=stages), keys, len(keys))
    _check("the sorter", order, sorted(range(len(keys)), key=keys.__getitem__))
    return cycles


def time_locator(field: Field, t: int, lanes: int) -> int:
    """The syndromes are weighted power sums of t points, whose locator is Π(x − point)."""
    random, nonzero = Random(0), range(1, 2**field.m)
    points, terms = random.sample(nonzero, t), random.choices(nonzero, k=t)
    syndromes: list[int] = []
    for _ in range(2 * t):
        syndromes.append(reduce(xor, terms))
        terms = list(map(field.multiply, terms, points))
    locator = [1]  # Highest first.
    for point in points:
        shifted = zip([*locator, 0], [0, *locator], strict=True)
        locator = [a ^ field.multiply(point, b) for a, b in shifted]

    found, cycles = _stream(BerlekampMassey(field, t, lanes), syndromes, t)
    _check("Berlekamp-Massey", found, locator[1:])
    return cycles


def time_fft(field: Field, t: int, lanes: int) -> int:
    q, fft = 2**field.m, AdditiveFFT(field, t, lanes)
    coefficients = Random(0).choices(range(q), k=t)  # Highest first, after the leading 1.

    def horner(x: int) -> int:
        return reduce(lambda value, c: field.multiply(value, x) ^ c, coefficients, 1)

    words, cycles = _stream(fft, coefficients, q // fft.width)
    values = [
        sum((plane >> lane & 1) << k for k, plane in enumerate(word))
        for word in words
        for lane in range(fft.width)
    ]
    _check("the FFT", values, list(map(horner, range(q))))
    return cycles


def _stream(
    core: Sorter | BerlekampMassey | AdditiveFFT, inputs: Sequence[int], count: int
) -> tuple[list[Any], int]:
    """`count` words of output, and the cycles from the first word offered to the last out."""
    outputs: list[Any] = []
    cycles = 0

    async def drive(ctx: SimulatorContext) -> None:
        nonlocal cycles
        taken = 0
        ctx.set(core.o.ready, 1)
        for _ in range(_MAX_CYCLES):
            ctx.set(core.i.valid, taken < len(inputs))
            ctx.set(core.i.payload, inputs[min(taken, len(inputs) - 1)])
            taken += taken < len(inputs) and ctx.get(core.i.ready)
            cycles += 1
            if ctx.get(core.o.valid):
                outputs.append(ctx.get(core.o.payload))
            if len(outputs) == count:
                return
            await ctx.tick()

    simulator = Simulator(core)
    simulator.add_clock(1e-8)
    simulator.add_testbench(drive)
    simulator.run()
    return outputs, cycles


def _check(what: str, found: list[int], expected: list[int]) -> None:
    if found != expected:
        raise DeviceError(f"{what} gives a wrong result, so no figure is reported")
