"""The guards of a key between runs: the sum of a shared one, and the parity of a plain one."""

from random import Random

import pytest
from amaranth import Module, Signal

from litepqc.cores.common.parity import Watched
from litepqc.cores.engine.store import Store
from litepqc.cores.masking.rams import KeyRam
from litepqc.cores.sim.bench import Bench


@pytest.mark.parametrize("fault", [None, 0, 2, 3])
def test_a_word_that_is_written_back_wrong_is_found(fault):
    m, random = Module(), Random(0)
    key, word, address = KeyRam(m, "key", 8, 3), Signal(8), Signal(2)
    loading, renewing, flip, found = Signal(), Signal(), Signal(8), []
    key.load(loading, address, word)
    with m.If(renewing):
        key.write(key.address, key.data.refreshed(word) ^ flip)

    async def script(ctx):
        async def cycle(*settings):
            for signal, value in settings:
                ctx.set(signal, value)
            await ctx.tick()

        for k in range(3):
            await cycle((loading, 1), (address, k), (word, random.randrange(256)))
        await cycle((loading, 0))
        for k in range(4):
            await cycle((renewing, 0), (key.address, k))
            await cycle((renewing, 1), (word, random.randrange(256)), (flip, k == fault))
        await cycle((renewing, 0), (key.check, 1))
        await cycle((key.check, 0))
        found.append(ctx.get(key.damaged))

    (bench := Bench(m)).add(script)
    bench.run()
    assert found == [fault is not None]


@pytest.mark.parametrize(("frozen", "address", "alarms"), [(0, 1, 0), (1, 1, 1), (1, 4, 0)])
def test_only_a_write_to_a_frozen_word_raises_the_alarm(frozen, address, alarms):
    store, seen = Store(8), []
    watched = Watched(store, 4)
    bench = Bench(watched)

    async def script(ctx):
        for signal, value in ((watched.use, 1), (watched.keep, 1), (watched.frozen, frozen)):
            ctx.set(signal, value)
        await ctx.tick().repeat(2)
        await bench.put(ctx, store.poke, {"address": address, "data": 0x57})
        seen.append(ctx.get(watched.alarm))
        await bench.put(ctx, store.seek, {"address": address, "read": 1})
        seen.extend([await bench.get(ctx, store.o), ctx.get(watched.alarm)])

    bench.add(script)
    bench.run()
    assert seen == [alarms, 0x57, 0]
