import random

import pytest
from amaranth import Module
from amaranth.lib import wiring

from litepqc.cores.mceliece.gf2.geometry import Geometry
from litepqc.cores.mceliece.gf2.records import ExternalRecords, RecordRam
from litepqc.cores.mceliece.gf2.systemizer import Systemizer
from litepqc.cores.sim import Memory
from litepqc.sage_ref.mceliece.gf2_systemizer import systematic_form
from tests.testbench import Bench

# Each geometry, and the width of the memory that holds its records (None: on chip).
SHAPES = {
    "one left strip": (Geometry(24, 56, mu=4, nu=8, panel=4, strip=32, lanes=16), None),
    "narrow first panel": (Geometry(35, 70, mu=4, nu=8, panel=4, strip=16, lanes=4), 16),
    "two window panels": (Geometry(27, 48, mu=4, nu=8, panel=2, strip=16, lanes=16), 2),
    "full strips": (Geometry(24, 56, mu=8, nu=16, panel=8, strip=32, lanes=8), 4),
    "tail": (Geometry(24, 43, mu=4, nu=8, panel=4, strip=16, lanes=8), None),
    "tail beside the window": (Geometry(35, 54, mu=4, nu=12, panel=4, strip=16, lanes=16), 16),
    "buffered": (Geometry(35, 90, 4, 8, panel=4, strip=16, lanes=4, buffered=True), None),
    "tail, buffered": (Geometry(24, 59, 4, 8, panel=4, strip=16, lanes=8, buffered=True), 16),
    "tail and one strip, buffered": (Geometry(24, 43, 4, 8, 4, 16, lanes=8, buffered=True), None),
    "records read ahead": (Geometry(40, 110, mu=32, nu=32, panel=32, strip=64, lanes=32), 32),
    "odd widths": (Geometry(35, 94, mu=4, nu=8, panel=4, strip=20, lanes=5), None),
    "odd widths, buffered": (Geometry(24, 90, 8, 8, 8, strip=24, lanes=6, buffered=True), 16),
    "tail that adds a strip": (Geometry(27, 94, mu=4, nu=8, panel=4, strip=32, lanes=4), None),
}
shapes = pytest.mark.parametrize(("g", "width"), SHAPES.values(), ids=SHAPES)


def made_up(g, rng, window_pivots, dependent=None):
    """A matrix with these pivots in its window. Column `dependent`, if any, is no pivot."""
    start = g.rows - g.mu
    pivots = [c for c in range(start) if c != dependent] + [start + p for p in window_pivots]
    rows = [(rng.getrandbits(g.columns - p - 1) << 1 | 1) << p for p in pivots]
    rows += [
        rng.getrandbits(g.columns - g.left_end) << g.left_end for _ in range(len(rows), g.rows)
    ]
    for _ in range(10 * g.rows):
        a, b = rng.sample(range(g.rows), 2)
        rows[a] ^= rows[b]
    rng.shuffle(rows)
    return rows


def reduce(g, width, jobs, stall=0.3):
    """The result of each (rows, semi_systematic), as the model gives it, and its cycles."""
    m, word = Module(), g.strip // 2
    m.submodules.dut = dut = Systemizer(g, word, buffered=g.buffered)
    m.submodules.records = records = (
        ExternalRecords(g.rows, g.panel, 5, 12, width) if width else RecordRam(g.rows, g.panel)
    )
    wiring.connect(m, dut.records, records.port)
    bench = Bench(m, stall=stall)
    if width:
        Memory(bench, records.memory, {})
    matrix, order, pivots, results, cycles = [], [], [], [], []

    async def columns(ctx):
        while True:
            asked = [await bench.get(ctx, dut.request) for _ in range(g.lanes)]
            inside = [(j, order[c]) for j, c in enumerate(asked) if 0 <= c < g.columns]
            outside = 2**g.lanes - 1 - sum(1 << j for j, _ in inside)
            for row in list(matrix):
                bits = sum((row >> column & 1) << j for j, column in inside)
                await bench.put(ctx, dut.i, bits | bench.rng.getrandbits(g.lanes) & outside)

    async def swaps(ctx):
        while True:
            swap = await bench.get(ctx, dut.swap)
            order[swap.a], order[swap.b] = order[swap.b], order[swap.a]
            pivots.append(swap.b - (g.rows - g.mu))

    async def run(ctx):
        for rows, semi_systematic in jobs:
            matrix[:], order[:], pivots[:] = rows, range(g.columns), []
            await bench.put(ctx, dut.start, {"semi_systematic": semi_systematic})
            began, result = bench.cycles, None
            if await bench.get(ctx, dut.verdict):
                assert ctx.get(dut.mask) == sum(1 << p for p in pivots)
                right = [0] * g.rows
                while True:
                    part = await bench.get(ctx, dut.o)
                    right[part.row] |= part.data << part.word * word
                    if part.last:
                        break
                result = right, list(pivots)
            results.append(result)
            cycles.append(bench.cycles - began)

    bench.add(columns, background=True)
    bench.add(swaps, background=True)
    bench.add(run)
    bench.run()
    assert results == [systematic_form(rows, g.columns, g.mu, g.nu, semi) for rows, semi in jobs]
    return results, cycles


@shapes
def test_reduces_or_fails_as_the_model_does(g, width):
    rng = random.Random(1)
    first, last = list(range(g.mu)), list(range(g.nu - g.mu, g.nu))
    cases = [
        (made_up(g, rng, first), False, True),
        (made_up(g, rng, first, dependent=0), True, False),
        (made_up(g, rng, last), True, True),
        (made_up(g, rng, [*first[:-1], g.mu]), False, False),
        (made_up(g, rng, first[1:]), True, False),
        (made_up(g, rng, [*first[:-1], g.nu - 1]), True, True),
        (made_up(g, rng, first, dependent=g.rows - g.mu - 1), True, False),
        (made_up(g, rng, sorted(rng.sample(range(g.nu), g.mu))), True, True),
    ]
    results, _ = reduce(g, width, [case[:2] for case in cases])
    assert [result is not None for result in results] == [case[2] for case in cases]


@shapes
def test_time_does_not_depend_on_the_matrix(g, width):
    rng = random.Random(2)
    identity = [1 << row for row in range(g.rows)]
    matrices = [identity, identity[::-1], made_up(g, rng, range(g.nu - g.mu, g.nu))]
    _, cycles = reduce(g, width, [(rows, True) for rows in matrices], stall=0)
    assert len(set(cycles)) == 1


def test_the_shapes_named_for_a_tail_have_one():
    assert all(g.tail for name, (g, _) in SHAPES.items() if name.startswith("tail"))


def test_rejects_a_panel_that_does_not_divide_the_window():
    with pytest.raises(ValueError, match="panel of 8 must divide"):
        Geometry(24, 56, mu=4, nu=8, panel=8, strip=32, lanes=8)
