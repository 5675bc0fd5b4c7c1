from collections import Counter
from itertools import product

import pytest

from litepqc.cores.mceliece.ordering.shuffle import Shuffle
from litepqc.soc.schemes.mceliece.blocks.ordering import shuffle
from tests.cores.mceliece.words import chunks
from tests.testbench import Bench, assert_right


def shuffles(bits, draws, number, stall):
    dut = Shuffle(bits)
    bench = Bench(dut, stall=stall)
    bench.send(dut.i, draws)
    indices = bench.receive(dut.o, number << bits)
    bench.run()
    return [list(chunk) for chunk in chunks(indices, 2**bits)]


@pytest.mark.parametrize("bits", [1, 2, 5])
def test_each_shuffle_matches_the_model(bits):
    assert_right(shuffle(bits), trials=13)


def test_every_permutation_comes_from_just_one_run_of_accepted_draws():
    runs = product(range(4), range(3), range(2), range(1))
    found = shuffles(2, [draw for run in runs for draw in run], 24, stall=0)
    assert Counter(map(tuple, map(sorted, found))) == {(0, 1, 2, 3): 24}
    assert len(set(map(tuple, found))) == 24
