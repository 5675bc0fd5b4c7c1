# amaranth: UnusedElaboratable=no
import random

import pytest

from litepqc.cores.mceliece.ordering.sort import Sorter
from litepqc.sage_ref.mceliece.sort import ordering
from litepqc.soc.schemes.mceliece.blocks.ordering import sorter
from tests.testbench import Bench, assert_right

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


@pytest.mark.parametrize(("bits", "stages"), SHAPES)
def test_lists_are_sorted(bits, stages):
    assert_right(sorter(bits, stages))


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
    block = sorter(bits, stages)
    first, *others = (
        sort(block.core(), [source(random.Random(0))["i"]], stall=stall)[1]
        for source in (block.inputs, *list(block.rare.values())[3:7])
    )
    assert all(trace == first for trace in others)


@pytest.mark.parametrize(
    ("arguments", "cause"), [((2,), "index bits"), ((4, 0), "key_bits=0"), ((4, 8, 0), "stages=0")]
)
def test_bad_parameters_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Sorter(*arguments)
