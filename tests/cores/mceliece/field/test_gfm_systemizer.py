import random

import pytest

from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.field.gfm_systemizer import Systemizer
from litepqc.sage_ref.mceliece.gfm_systemizer import solve
from tests import toys
from tests.cores.mceliece.words import to_words
from tests.testbench import Bench


def systems(field, t, rng):
    """Matrices as lists of columns, by name."""

    def column():
        return [rng.randrange(1, 2**field.m) for _ in range(t)]

    def unit(row):
        return [rng.randrange(1, 2**field.m) * (index == row) for index in range(t)]

    dense = [column() for _ in range(t - 1)]
    return {
        "dense": [*dense, column(), column()],
        "zero": [[0] * t] * (t + 1),
        "diagonal": [*map(unit, range(t)), column()],
        "first column zero": [[0] * t, *dense, column()],
        "zeros on the diagonal": [*(unit((j + 1) % t) for j in range(t)), column()],
        "last column repeated": [*dense, dense[0], column()],
        "antidiagonal": [*map(unit, reversed(range(t))), column()],
        "row of zeros": [[0, *column()[1:]] for _ in range(t + 1)],
        "zero solution": [*map(unit, range(t)), [0] * t],
    }


def systemize(field, t, lanes, matrices, stall=0.3):
    """The solution of each matrix, or None, and the cycles."""
    dut = Systemizer(field, t, lanes)
    bench = Bench(dut, stall=stall)
    bench.send(dut.i, [w for matrix in matrices for c in matrix for w in to_words(dut.shape, c)])
    solutions = []

    async def receive(ctx):
        for _ in matrices:
            x, flags = [], set()
            for _ in range(t):
                x.append(await bench.get(ctx, dut.o))
                flags.add(ctx.get(dut.singular))
            (singular,) = flags
            solutions.append(None if singular else x)

    bench.add(receive)
    return solutions, bench.run()


@pytest.mark.parametrize("code", toys.CODES.values(), ids=toys.CODES)
@pytest.mark.parametrize("lanes", [1, 2, 4, 32])
def test_solutions_and_failures_match_the_model(code, lanes):
    matrices = list(systems(code.field, code.t, random.Random(lanes)).values())
    expected = [solve(code.field, matrix) for matrix in matrices]
    assert expected.count(None) >= 4
    assert systemize(code.field, code.t, lanes, matrices)[0] == expected


@pytest.mark.parametrize(("t", "lanes"), [(2, 1), (6, 2), (7, 4)])
def test_binary_matrices_meet_zero_pivots_in_mid_elimination(t, lanes):
    field, rng = Field(0x13), random.Random(t)
    matrices = [[[rng.randrange(2) for _ in range(t)] for _ in range(t + 1)] for _ in range(12)]
    expected = [solve(field, matrix) for matrix in matrices]
    assert 0 < expected.count(None) < len(expected)
    assert systemize(field, t, lanes, matrices)[0] == expected


def test_all_matrices_take_the_same_time():
    field, t = Field(0x13), 5
    matrices = systems(field, t, random.Random(0)).values()
    assert len({systemize(field, t, 2, [matrix], stall=0)[1] for matrix in matrices}) == 1
