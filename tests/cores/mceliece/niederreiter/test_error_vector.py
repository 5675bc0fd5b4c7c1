import random

import pytest

from litepqc.cores.common.wipe import Wiped
from litepqc.cores.mceliece.niederreiter.error_vector import ErrorVector
from litepqc.sage_ref.mceliece.niederreiter import error_vector
from tests.testbench import Bench
from tests.toys import CODES

every_code = pytest.mark.parametrize("code", CODES.values(), ids=CODES)


def examples(code):
    """Scattered, crowded, repeated and out-of-range positions."""
    rng, t = random.Random(0), code.t
    scattered = [rng.sample(range(code.q), t) for _ in range(8)]
    return [*scattered, range(t), range(code.n - t, code.n), [9] * t, [code.q - 1] * t]


def run(code, errors, reads, stall):
    """The vectors that are read, `reads` times after each error, and the cycles for each error."""
    dut = ErrorVector(code)
    wiped = Wiped(dut)
    bench = Bench(wiped, stall=stall)
    vectors, cycles = [], []

    async def client(ctx):
        for positions, times in zip(errors, reads, strict=True):
            ctx.set(wiped.use, 0)
            await ctx.tick().repeat(2)
            await ctx.tick().until(wiped.clean)
            ctx.set(wiped.use, 1)
            await ctx.tick()
            start = bench.cycles
            for taken, position in enumerate(positions, 1):
                await bench.put(ctx, dut.i, position)
                assert taken == code.t or not ctx.get(dut.read.ready)
            for _ in range(times):
                await bench.put(ctx, dut.read, 0)
                vectors.append(bytes([await bench.get(ctx, dut.o) for _ in range(code.n // 8)]))
            cycles.append(bench.cycles - start)

    bench.add(client)
    bench.run()
    return vectors, cycles


@every_code
@pytest.mark.parametrize("stall", [0, 0.5])
def test_a_vector_can_be_read_any_number_of_times_between_wipes(code, stall):
    errors = examples(code)
    reads = [1, 2, 0, 0, 1, 3, 0, 1, 1, 1, 1, 1]
    expected = [
        error_vector(code, positions)
        for positions, times in zip(errors, reads, strict=True)
        for _ in range(times)
    ]
    assert run(code, errors, reads, stall)[0] == expected


@every_code
def test_cycles_do_not_depend_on_the_positions(code):
    errors = examples(code)
    _, cycles = run(code, errors, [1] * len(errors), stall=0)
    assert len(set(cycles[1:])) == 1
