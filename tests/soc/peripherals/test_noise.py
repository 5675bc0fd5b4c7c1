import random

import pytest
from migen import Instance, passive, run_simulation

from litepqc.soc.peripherals.noise import Pool, RingOscillators

DEPTH = 8


def test_the_pool_gives_each_byte_once_and_keeps_no_copy():
    pool, rng, taken = Pool(DEPTH), random.Random(0), []

    @passive
    def source():
        for byte in range(1, 256):
            yield pool.sink.data.eq(byte)
            yield pool.sink.valid.eq(1)
            yield
            while not (yield pool.sink.ready):
                yield
            yield pool.sink.valid.eq(0)
            for _ in range(rng.randrange(4)):
                yield

    def engine():
        levels = set()
        for eagerness in (0, 1, 0.1, 0.5):
            for _ in range(100):
                yield pool.source.ready.eq(rng.random() < eagerness)
                yield
                levels.add((yield pool.level))
                for k in range(DEPTH):
                    assert (yield pool.bytes[k]) not in taken
                if (yield pool.source.valid) and (yield pool.source.ready):
                    taken.append((yield pool.source.data))
        assert levels == set(range(DEPTH + 1))

    run_simulation(pool, [source(), engine()])
    assert len(taken) > 5 * DEPTH
    assert taken == list(range(1, len(taken) + 1))


@pytest.mark.parametrize("device", ["LFE5U-25F", "xc7a35t", "GW2AR-18"])
def test_each_inverter_gives_its_whole_table(device):
    """Then no tool has to extend it, which they do in different ways."""
    specials = RingOscillators(device).get_fragment().specials
    luts = [each for each in specials if isinstance(each, Instance)]
    assert len(luts) == 56
    for lut in luts:
        [table] = (item.value for item in lut.items if isinstance(item, Instance.Parameter))
        entries = [table.value >> k & 1 for k in range(len(table))]
        assert entries == [1 - k % 2 for k in range(2 ** int(lut.of[-1]))]
