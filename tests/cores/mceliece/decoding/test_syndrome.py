import random

import pytest

from litepqc.cores.mceliece.decoding.syndrome import Syndrome
from litepqc.sage_ref.mceliece.private_key import columns
from litepqc.sage_ref.mceliece.syndrome import syndromes
from tests.testbench import Bench
from tests.toys import CODES


def compute(code, lanes, goppa, words, stall):
    """The syndromes and the cycles. A word is a dictionary from α to its bit, and `keep`."""
    scales = dict(columns(code.field, goppa, range(code.q)))
    dut = Syndrome(code.field, code.t, lanes)
    bench = Bench(dut, stall=stall)
    positions = [
        {"alpha": alpha, "scale": scales[alpha], "bit": bit, "last": j == len(word), "keep": keep}
        for word, keep in words
        for j, (alpha, bit) in enumerate(word.items(), start=1)
    ]
    bench.send(dut.i, positions)
    sums = bench.receive(dut.o, 2 * code.t * len(words))
    return sums, bench.run()


@pytest.mark.parametrize("lanes", [1, 4, 64])
@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_syndromes_match_the_model(code, lanes):
    rng = random.Random(lanes)
    goppa = rng.choices(range(code.q), k=code.t)
    words = [({0: 1}, False)] + [
        ({alpha: rng.random() < 0.7 for alpha in rng.sample(range(code.q), length)}, keep)
        for length, keep in [(code.mt, True), (1, True), (8, False), (3, False), (9, False)]
    ]
    expected, ones = [], []
    for word, keep in words:
        ones += [alpha for alpha, bit in word.items() if bit]
        expected += syndromes(code.field, goppa, ones)
        ones = ones if keep else []
    assert compute(code, lanes, goppa, words, stall=0.4)[0] == expected


def test_cycles_do_not_depend_on_the_bits():
    words = [dict.fromkeys(range(15), bit) for bit in (0, 1)]
    assert len({compute(CODES["m5"], 4, [1, 2, 3], [(w, False)], 0)[1] for w in words}) == 1
