"""Times cores alone in Amaranth's simulator, and checks each by plain arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import xor
from random import Random
from typing import Any

from amaranth.sim import Simulator
from amaranth.sim._async import SimulatorContext  # The stubs omit the public re-export.

from litepqc.cores import poly
from litepqc.cores.berlekamp_massey import BerlekampMassey
from litepqc.cores.fft import AdditiveFFT
from litepqc.cores.gf import Field
from litepqc.cores.gf2.reducer import Reducer
from litepqc.cores.params import CODES, Code
from litepqc.cores.profiles import FAST
from litepqc.cores.shuffle import Shuffle
from litepqc.cores.sort import Sorter
from litepqc.soc.cache import Progress, silent
from litepqc.sw.host.errors import DeviceError

CODE = CODES["mceliece6960119"]
LOCATOR_LANES, FFT_LANES = 32, 64
LOCATOR_MULTIPLIERS = 2 * LOCATOR_LANES + 1 + 4  # Two a lane, the quotient's and the inverter's.
FFT_MULTIPLIERS = FFT_LANES + 6  # Radix conversion has one for each twist.
PRODUCT_LANES = 16
MATRIX = 128, 512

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
    progress("Simulating the blocks that the KEM does not use")
    shuffle, product = time_shuffle(field.m), time_product(CODE, PRODUCT_LANES)
    return [
        Block(f"Merge sort of {CODE.q} keys", sort, 0, 147_505, 0),
        Block(f"Berlekamp-Massey, t = {t}", locator, LOCATOR_MULTIPLIERS, 2_619, 120),
        Block(f"FFT, {CODE.q} points, degree {t}", fft, FFT_MULTIPLIERS, 603, 72),
        Block(f"Fisher-Yates shuffle of {CODE.q}, not constant-time", shuffle, 0, 23_635, 0),
        Block(f"Karatsuba product, t = {t}", product, PRODUCT_LANES * 3 // 2 + 1, 377, 20),
        Block("GF(2) reduction, {} × {}".format(*MATRIX), time_reduction(*MATRIX), 0, 0, 0),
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
    _check("the FFT", _elements(words, fft.width), list(map(horner, range(q))))
    return cycles


def time_shuffle(index_bits: int) -> int:
    random, left = Random(0), list(range(2**index_bits))
    draws: list[int] = []
    picks: list[int] = []
    while left:
        draws.append(random.getrandbits(index_bits))
        if (draw := draws[-1] % 2 ** (len(left) - 1).bit_length()) < len(left):
            left[draw], left[-1] = left[-1], left[draw]
            picks.append(left.pop())
    order, cycles = _stream(Shuffle(index_bits), draws, len(picks))
    _check("the shuffle", order, picks)
    return cycles


def time_product(code: Code, lanes: int) -> int:
    """That of a square, whose one input is both factors."""
    field, t, core = code.field, code.t, poly.Multiplier(code, lanes, karatsuba=True)
    a, square, lanes = Random(0).choices(range(code.q), k=t), [0] * 2 * t, core.shape.lanes
    square[::2] = map(field.multiply, a, a)
    while len(square) > t:
        top = square.pop()
        for degree, constant in code.extension:
            square[len(square) - t + degree] ^= field.multiply(top, constant)

    def word(part: list[int]) -> dict[str, Any]:
        planes = [sum((x >> k & 1) << j for j, x in enumerate(part)) for k in range(field.m)]
        return {"word": planes, "factor": 1, "operand": 1}

    inputs = [word(a[k : k + lanes]) for k in range(0, t, lanes)]
    words, cycles = _stream(core, inputs, len(inputs))
    _check("the polynomial multiplier", _elements(words, lanes)[:t], square)
    return cycles


def time_reduction(rows: int, columns: int) -> int:
    """The matrix is (I | T) after random row operations."""
    random, core = Random(0), Reducer(rows, columns)
    g, right = core.geometry, [random.getrandbits(columns - rows) for _ in range(rows)]
    matrix = [row << rows | 1 << k for k, row in enumerate(right)]
    for _ in range(20 * rows):
        a, b = random.sample(range(rows), 2)
        matrix[a] ^= matrix[b]

    words = [row >> k & 2**g.panel - 1 for row in matrix for k in range(0, columns, g.panel)]
    parts, cycles = _stream(core, words, rows * g.right_strips)
    found = [0] * rows
    for part in parts:
        found[part.row] |= part.data << part.strip * g.strip & 2 ** (columns - rows) - 1
    _check("the GF(2) systemizer", found, right)
    return cycles


def _elements(words: list[Any], lanes: int) -> list[int]:
    return [
        sum((plane >> lane & 1) << k for k, plane in enumerate(word))
        for word in words
        for lane in range(lanes)
    ]


def _stream(
    core: Sorter | BerlekampMassey | AdditiveFFT | Shuffle | poly.Multiplier | Reducer,
    inputs: Sequence[Any],
    count: int,
) -> tuple[list[Any], int]:
    """`count` words of output, and the cycles from the first word offered to the last out."""
    outputs: list[Any] = []
    cycles = 0

    async def drive(ctx: SimulatorContext) -> None:
        nonlocal cycles
        taken = 0
        ctx.set(core.o.ready, 1)
        if isinstance(core, Reducer):
            ctx.set(core.verdict.ready, 1)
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
