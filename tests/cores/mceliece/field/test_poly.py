import random
from dataclasses import replace

import pytest

from litepqc.cores.mceliece.codes import find_code
from litepqc.cores.mceliece.field.gf import multipliers_in
from litepqc.cores.mceliece.field.poly import Multiplier
from litepqc.cores.mceliece.params import CODES
from litepqc.sage_ref.mceliece.poly import product
from tests import toys
from tests.cores.mceliece.words import chunks, from_words, to_words
from tests.testbench import Bench

BOTH = ["factor", "operand"]


def random_polynomial(code, rng):
    return [rng.randrange(code.q) for _ in range(code.t)]


def multiply(code, lanes, jobs, stall=0.3, karatsuba=False):
    """Runs `jobs`, each a polynomial and what it replaces. Returns the products, and the cycles."""
    dut = Multiplier(code, lanes, karatsuba=karatsuba)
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


# The last has a term of degree t - 1, which the reduction of y^(t + 1) must fold again.
TOYS = toys.CODES | {"dense": replace(toys.CODES["m5"], extension=((2, 1), (0, 1)))}


def check_products(code, lanes, karatsuba):
    rng = random.Random(lanes)
    zeros = [0] * (code.t - 1)
    polynomials = [random_polynomial(code, rng), [0, *zeros], [1, *zeros], [*zeros, code.q - 1]]
    jobs, expected = [], []
    for a in polynomials:
        b = random_polynomial(code, rng)
        jobs += [(a, BOTH), *((x, ["operand"]) for x in polynomials), (b, ["factor"])]
        expected += [product(code, a, x) for x in (a, *polynomials)]
        expected += [product(code, b, polynomials[-1])]
    assert multiply(code, lanes, jobs, karatsuba=karatsuba)[0] == expected


@pytest.mark.parametrize("code", TOYS.values(), ids=TOYS)
@pytest.mark.parametrize(
    ("lanes", "karatsuba"), [*((n, False) for n in (1, 2, 4, 32)), (2, True), (4, True), (32, True)]
)
def test_products_match_the_model(code, lanes, karatsuba):
    check_products(code, lanes, karatsuba)


@pytest.mark.parametrize(("t", "lanes"), [(9, 8), (16, 8), (13, 16), (19, 16)])
def test_three_splits_over_several_words_and_passes(t, lanes):
    check_products(find_code(8, t, 256), lanes, karatsuba=True)


@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
@pytest.mark.parametrize(("lanes", "karatsuba"), [(32, False), (8, True)])
def test_every_standard_extension(code, lanes, karatsuba):
    a, b = (random_polynomial(code, random.Random(seed)) for seed in range(2))
    products, _ = multiply(code, lanes, [(a, BOTH), (b, ["operand"])], karatsuba=karatsuba)
    assert products[1] == product(code, a, b)


def test_karatsuba_takes_fewer_cycles_and_less_work_than_wangs():
    code = CODES["mceliece6960119"]
    a = random_polynomial(code, random.Random(0))
    products, cycles = multiply(code, 8, [(a, BOTH)], 0, karatsuba=True)
    assert products == [product(code, a, a)]
    assert cycles < 377
    assert cycles * multipliers_in(Multiplier(code, 8, karatsuba=True)) < 377 * 20


@pytest.mark.parametrize("karatsuba", [False, True])
def test_all_operands_take_the_same_time(karatsuba):
    code = toys.CODES["m7"]
    operands = [[0] * code.t, random_polynomial(code, random.Random(0))]
    assert len({multiply(code, 2, [(a, BOTH)], 0, karatsuba)[1] for a in operands}) == 1
