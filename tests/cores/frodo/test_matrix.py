from random import Random

import pytest

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.frodo.matrix import Action, Matrix, Place
from litepqc.cores.frodo.params import SIDE
from litepqc.cores.frodo.sim.blocks import as_entries, as_tiles, as_words, job
from litepqc.sage_ref.frodo.packing import pack
from litepqc.sage_ref.sagemath import sage
from tests.cores.frodo.toys import LATTICES, PROFILES
from tests.testbench import Bench

LATTICE = LATTICES[640]
N = LATTICE.n


@pytest.mark.parametrize(
    ("name", "masked"), [*((name, False) for name in PROFILES), ("1x2", True), ("4x4", True)]
)
@pytest.mark.parametrize("stall", [0, 0.3])
def test_each_job_in_turn(name, masked, stall):
    tile, rng = PROFILES[name].tile(LATTICE), Random(0)
    core, lanes = Matrix(LATTICE, tile, masked=masked), tile.lanes
    bench = Bench(core, stall=stall)

    def drawn(rows, columns, values=range(2**LATTICE.bits)):
        return sage.matrix(sage.ZZ, rows, columns, rng.choices(values, k=rows * columns))

    a, secret = drawn(N, N), drawn(SIDE, N, range(2**16) if masked else range(-16, 16))
    bench.send(core.a, 2 * as_tiles(a.list(), N, tile))

    async def user(ctx):
        async def give(action, place, matrix=None, *, packed=False):
            await bench.put(ctx, core.job, job(action, place))
            if matrix is not None:
                entries = matrix.list()
                words = (
                    cut(pack(LATTICE, entries), 2 * lanes) if packed else as_words(entries, lanes)
                )
                for word in words:
                    await bench.put(ctx, core.packed_i if packed else core.i, word)

        async def check(place, matrix):
            entries, octets = matrix.list(), pack(LATTICE, matrix.list())
            await give(Action.READ, place)
            words = [await bench.get(ctx, core.o) for _ in range(len(entries) // lanes)]
            assert as_entries(words, lanes) == [entry % 2**16 for entry in entries]
            await give(Action.PACK, place)
            words = [await bench.get(ctx, core.packed_o) for _ in cut(octets, 2 * lanes)]
            assert joined(words, 2 * lanes) == octets

        for word in as_words(secret.list(), lanes):
            await bench.put(ctx, core.secrets, word)
        wide, tall, first, second = drawn(SIDE, N), drawn(N, SIDE), drawn(8, 8), drawn(8, 8)
        await give(Action.SET, Place.TALL, tall)
        await give(Action.A_TIMES_SECRET, Place.TALL)
        await check(Place.TALL, a * secret.T + tall)

        await give(Action.DECRYPT, Place.SQUARE, wide, packed=True)
        await give(Action.DECRYPT, Place.OTHER_SQUARE, 2 * wide)
        await give(Action.SUBTRACT, Place.SQUARE, first, packed=True)
        await check(Place.SQUARE, wide * secret.T - first)
        await check(Place.OTHER_SQUARE, 2 * wide * secret.T)

        await give(Action.SET, Place.WIDE, wide)
        await give(Action.SET, Place.CORNER, first)
        await give(Action.ADD, Place.CORNER, second)
        await give(Action.SECRET_TIMES_A, Place.WIDE, tall, packed=True)
        await check(Place.WIDE, secret * a + wide)
        await check(Place.CORNER, secret * tall + first + second)

    bench.add(user)
    bench.run()
