import random

import pytest

from litepqc.cores.mceliece.decoding.syndrome import Syndrome
from litepqc.sage_ref.mceliece.private_key import columns
from litepqc.sage_ref.mceliece.syndrome import syndromes
from tests.testbench import Bench
from tests.toys import CODES


def compute(code, lanes, goppa, words, stall):
    """The syndromes, the checks and the cycles. A word maps α to its bit, and has `check`."""
    scales = dict(columns(code.field, goppa, range(code.q)))
    dut = Syndrome(code.field, code.t, lanes)
    bench = Bench(dut, stall=stall)
    positions = [
        {"alpha": a, "scale": scales[a], "bit": bit, "last": j == len(word), "check": check}
        for word, check in words
        for j, (a, bit) in enumerate(word.items(), start=1)
    ]
    bench.send(dut.i, positions)
    checked = sum(check for _, check in words)
    sums = bench.receive(dut.o, 2 * code.t * (len(words) - checked))
    zeros = bench.receive(dut.zeros, code.t * checked)
    return sums, zeros, bench.run()


@pytest.mark.parametrize("lanes", [1, 4, 64])
@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_syndromes_match_the_model(code, lanes):
    rng = random.Random(lanes)
    goppa = rng.choices(range(code.q), k=code.t)
    words = [({0: 1}, False), ({0: 1}, True)] + [
        ({alpha: rng.random() < 0.7 for alpha in rng.sample(range(code.q), length)}, check)
        for length, check in [(code.mt, False), (code.mt, True), (1, True), (8, False), (3, False)]
    ]
    sums, zeros = [], []
    for word, check in words:
        expected = syndromes(code.field, goppa, [alpha for alpha, bit in word.items() if bit])
        if check:
            zeros += [square == 0 for square in expected[::2]]  # S_2j is the square of check j.
        else:
            sums += expected
    assert compute(code, lanes, goppa, words, stall=0.4)[:2] == (sums, zeros)


def test_cycles_do_not_depend_on_the_bits():
    words = [dict.fromkeys(range(15), bit) for bit in (0, 1)]
    jobs = ([(word, False), (word, True)] for word in words)
    assert len({compute(CODES["m5"], 4, [1, 2, 3], job, 0)[2] for job in jobs}) == 1
