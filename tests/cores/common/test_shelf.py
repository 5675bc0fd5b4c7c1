from random import Random

import pytest

from litepqc.cores.common.shelf import Shelf
from tests.testbench import Bench


@pytest.mark.parametrize(("depth", "persistent"), [(600, False), (37, False), (37, True)])
def test_it_is_read_from_the_start_after_each_rewind(depth, persistent):
    core, rng = Shelf(20, depth, persistent=persistent), Random(0)
    bench = Bench(core)

    async def user(ctx):
        for _ in range(2):
            words = [rng.getrandbits(20) for _ in range(depth)]
            for word in words:
                await bench.put(ctx, core.i, word)
            for count in (5, depth):
                ctx.set(core.rewind, 1)
                await ctx.tick()
                ctx.set(core.rewind, 0)
                assert [await bench.get(ctx, core.o) for _ in range(count)] == words[:count]

    bench.add(user)
    bench.run()
