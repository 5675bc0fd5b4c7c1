import gc
import random

import pytest

from litepqc.cores.mceliece.gf2.reducer import Reducer
from litepqc.sage_ref.mceliece.gf2_systemizer import systematic_form
from tests.testbench import Bench


def reduce(dut, matrices):
    g, bench, results = dut.geometry, Bench(dut), []
    places = range(0, g.columns, g.panel)
    bench.send(dut.i, [row >> k & 2**g.panel - 1 for m in matrices for row in m for k in places])

    async def collect(ctx):
        for _ in matrices:
            results.append([0] * g.rows if await bench.get(ctx, dut.verdict) else None)
            while results[-1]:
                part = await bench.get(ctx, dut.o)
                results[-1][part.row] |= part.data << part.strip * g.strip
                if part.last:
                    break

    bench.add(collect)
    bench.run()
    return [rows and [row % 2 ** (g.columns - g.rows) for row in rows] for rows in results]


@pytest.mark.parametrize(
    "shape",
    [(3, 4, 2, 4), (9, 31, 2, 8), (13, 40, 4, 16), (24, 59, 4, 16), (17, 23, 8, 32)],
    ids=str,
)
def test_random_matrices_reduce_or_fail_as_in_the_model(shape):
    rows, columns, *_ = shape
    rng = random.Random(rows)
    matrices = [[rng.getrandbits(columns) for _ in range(rows)] for _ in range(8)]
    forms = [systematic_form(matrix, columns, 1, 1, semi_systematic=False) for matrix in matrices]
    assert {form is None for form in forms} == {False, True}
    assert reduce(Reducer(*shape), matrices) == [form and form[0] for form in forms]


@pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")
def test_a_matrix_must_be_wider_than_it_is_tall():
    with pytest.raises(ValueError, match="rows < columns"):
        Reducer(32, 32)
    gc.collect()
