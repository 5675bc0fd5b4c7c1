import random

import pytest

from litepqc.cores.params import CODES
from litepqc.cores.poly import Multiplier
from litepqc.sage_ref.poly import product
from tests import toys
from tests.cores.words import chunks, from_words, to_words
from tests.testbench import Bench

BOTH = ["factor", "operand"]


def random_polynomial(code, rng):
    return [rng.randrange(code.q) for _ in range(code.t)]


def multiply(code, lanes, jobs, stall=0.3):
    """Runs `jobs`, each a polynomial and what it replaces. Returns the products, and the cycles."""
    dut = Multiplier(code, lanes)
    bench = Bench(dut, stall=stall)
    bench.send(
        dut.i,
        [
            {"word": word} | dict.fromkeys(roles, 1)
            for polynomial, roles in jobs
            for word in to_words(dut.shape, polynomial)
        ],
    )
    words = bench.receive(dut.o, dut.shape.words * len(jobs))
    cycles = bench.run()
    return [from_words(dut.shape, chunk) for chunk in chunks(words, dut.shape.words)], cycles


@pytest.mark.parametrize("code", toys.CODES.values(), ids=toys.CODES)
@pytest.mark.parametrize("lanes", [1, 2, 4, 32])
def test_products_match_the_model(code, lanes):
    rng = random.Random(lanes)
    zeros = [0] * (code.t - 1)
    polynomials = [random_polynomial(code, rng), [0, *zeros], [1, *zeros], [*zeros, code.q - 1]]
    jobs, expected = [], []
    for a in polynomials:
        b = random_polynomial(code, rng)
        jobs += [(a, BOTH), *((x, ["operand"]) for x in polynomials), (b, ["factor"])]
        expected += [product(code, a, x) for x in (a, *polynomials)]
        expected += [product(code, b, polynomials[-1])]
    assert multiply(code, lanes, jobs)[0] == expected


@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_every_standard_extension(code):
    a, b = (random_polynomial(code, random.Random(seed)) for seed in range(2))
    assert multiply(code, 32, [(a, BOTH), (b, ["operand"])])[0][1] == product(code, a, b)


def test_all_operands_take_the_same_time():
    code = toys.CODES["m7"]
    operands = [[0] * code.t, random_polynomial(code, random.Random(0))]
    assert len({multiply(code, 2, [(a, BOTH)], stall=0)[1] for a in operands}) == 1
