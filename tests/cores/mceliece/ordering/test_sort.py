# amaranth: UnusedElaboratable=no
import random

import pytest

from litepqc.cores.mceliece.ordering.sort import Sorter
from litepqc.sage_ref.mceliece.sort import ordering
from tests.testbench import Bench

SHAPES = [(3, 1), (3, 2), (3, 3), (5, 1), (5, 3), (5, 4), (6, 2), (7, 12)]


def sort(dut, lists, **options):
    """For each list in turn, the indices and `duplicate`. Also a trace of both handshakes."""
    bench, results, trace = Bench(dut, **options), [], []

    async def receive(ctx):
        for keys in lists:
            indices = [await bench.get(ctx, dut.o) for _ in keys]
            results.append((indices, ctx.get(dut.duplicate)))

    async def watch(ctx):
        async for _, _, *handshake in ctx.tick().sample(dut.i.ready, dut.o.valid):
            trace.append(handshake)

    bench.send(dut.i, [key for keys in lists for key in keys])
    bench.add(receive)
    bench.add(watch, background=True)
    bench.run()
    return results, trace


def patterns(bits):
    q, rng = 2**bits, random.Random(bits)
    keys = rng.sample(range(1, 2**32 - 1), q)
    return {
        "random": keys,
        "all equal": [2**32 - 1] * q,
        "sorted": sorted(keys),
        "reversed": sorted(keys, reverse=True),
        "neighbours": rng.sample([key & ~1 | bit for key in keys[::2] for bit in (0, 1)], q),
        "extremes": rng.sample([0, 2**32 - 1, 2**31, 2**31 - 1, *keys[4:]], q),
    }


@pytest.mark.parametrize(("bits", "stages"), SHAPES)
@pytest.mark.parametrize("stall", [0, 0.5])
def test_lists_are_sorted_back_to_back(bits, stages, stall):
    lists = list(patterns(bits).values())
    results, _ = sort(Sorter(bits, stages=stages), lists, stall=stall)
    for keys, (indices, duplicate) in zip(lists, results, strict=True):
        assert (None if duplicate else indices) == ordering(keys)
        assert sorted(indices) == list(range(2**bits))


@pytest.mark.parametrize("stages", [1, 3])
def test_one_duplicate_is_found_anywhere(stages):
    rng, lists = random.Random(0), []
    for a in range(8):
        for b in range(a):
            keys = rng.sample(range(8), 8)
            lists += [keys, [keys[a] if k == b else keys[k] for k in range(8)]]
    results, _ = sort(Sorter(3, key_bits=3, stages=stages), lists)
    assert [None if twice else indices for indices, twice in results] == list(map(ordering, lists))


def test_keys_of_different_lists_are_not_duplicates():
    results, _ = sort(Sorter(3), [range(8), range(7, 15)])
    assert results == [(list(range(8)), 0)] * 2


@pytest.mark.parametrize(("bits", "stages"), [(4, 1), (5, 3), (6, 6)])
@pytest.mark.parametrize("stall", [0, 0.3])
def test_handshakes_do_not_depend_on_the_keys(bits, stages, stall):
    first, *others = (
        sort(Sorter(bits, stages=stages), [keys], stall=stall)[1]
        for keys in list(patterns(bits).values())[:4]
    )
    assert all(trace == first for trace in others)


@pytest.mark.parametrize(
    ("arguments", "cause"), [((2,), "index bits"), ((4, 0), "key_bits=0"), ((4, 8, 0), "stages=0")]
)
def test_bad_parameters_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Sorter(*arguments)
