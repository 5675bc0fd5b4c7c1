import random
from collections import Counter
from itertools import product

import pytest

from litepqc.cores.mceliece.ordering.shuffle import Shuffle
from litepqc.sage_ref.mceliece.shuffle import shuffle
from tests.cores.mceliece.words import chunks
from tests.testbench import Bench


def shuffles(bits, draws, number, stall):
    dut = Shuffle(bits)
    bench = Bench(dut, stall=stall)
    bench.send(dut.i, draws)
    indices = bench.receive(dut.o, number << bits)
    bench.run()
    return [list(chunk) for chunk in chunks(indices, 2**bits)]


@pytest.mark.parametrize("stall", [0, 0.5, 0.95])
@pytest.mark.parametrize("bits", [1, 2, 5])
def test_each_shuffle_matches_the_model(bits, stall):
    draws = random.Random(bits).choices(range(2**bits), k=20 << bits)
    left = iter(draws)
    expected = [shuffle(2**bits, left) for _ in range(6)]
    assert shuffles(bits, draws[: len(draws) - len(list(left))], 6, stall) == expected


def test_every_permutation_comes_from_just_one_run_of_accepted_draws():
    runs = product(range(4), range(3), range(2), range(1))
    found = shuffles(2, [draw for run in runs for draw in run], 24, stall=0)
    assert Counter(map(tuple, map(sorted, found))) == {(0, 1, 2, 3): 24}
    assert len(set(map(tuple, found))) == 24
