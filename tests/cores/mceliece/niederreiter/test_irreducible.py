import random

import pytest

from litepqc.cores.mceliece.niederreiter.irreducible import Irreducible, monomial_traces
from litepqc.cores.mceliece.params import CODES
from litepqc.sage_ref.mceliece.fields import elements, extension_field, integers, polynomial
from litepqc.sage_ref.mceliece.irreducible import irreducible
from tests import toys
from tests.testbench import Bench

every_code = pytest.mark.parametrize("code", toys.CODES.values(), ids=toys.CODES)


def random_beta(code, rng):
    return [rng.randrange(1, code.q) for _ in range(code.t)]


def betas(code, rng):
    """Failures and successes in turn. β_1 = 0 puts a zero on the diagonal."""
    zeros = [0] * (code.t - 1)
    return [
        random_beta(code, rng),
        [5, *zeros],
        [3, 0, *random_beta(code, rng)[2:]],
        [0, *zeros],
        [0, 1, *zeros[1:]],
    ]


def generate(code, lanes, inputs, stall=0.3):
    """The g of each β, or None, and the cycles."""
    dut = Irreducible(code, lanes)
    bench = Bench(dut, stall=stall)
    bench.send(dut.i, [coefficient for beta in inputs for coefficient in beta])
    results = []

    async def receive(ctx):
        for _ in inputs:
            g, flags = [], set()
            for _ in range(code.t):
                g.append(await bench.get(ctx, dut.o))
                flags.add(ctx.get(dut.failed))
            (failed,) = flags
            results.append(None if failed else g[::-1])

    bench.add(receive)
    return results, bench.run(limit=300_000)


@every_code
def test_the_model_gives_an_irreducible_polynomial_with_root_beta(code):
    beta = random_beta(code, random.Random(0))
    g = polynomial(code.field, [*irreducible(code, beta), 1])
    root = extension_field(code)(elements(code.field, beta))
    assert g.is_irreducible()
    assert sum(coefficient * root**k for k, coefficient in enumerate(g)) == 0


@pytest.mark.parametrize("code", (toys.CODES | CODES).values(), ids=toys.CODES | CODES)
def test_the_traces_of_the_monomials_are_those_of_their_matrices(code):
    y = extension_field(code).gen()
    powers = [power.list() for power in y.powers(2 * code.t)]
    traces = (sum(powers[j + k][k] for k in range(code.t)) for j in range(code.t))
    assert monomial_traces(code) == integers(traces)


@every_code
@pytest.mark.parametrize("lanes", [1, 2, 4, 32])
def test_successes_and_failures_match_the_model(code, lanes):
    inputs = betas(code, random.Random(lanes))
    expected = [irreducible(code, beta) for beta in inputs]
    assert [g is None for g in expected] == [False, True, False, True, False]
    assert generate(code, lanes, inputs)[0] == expected


@pytest.mark.parametrize("lanes", [1, 4])
def test_beta_in_an_intermediate_field_fails(lanes):
    code = toys.CODES["m6"]
    beta = random_beta(code, random.Random(0))
    norm = extension_field(code)(elements(code.field, beta)) ** (code.q**2 + 1)
    assert norm.lift().degree() > 0
    results, _ = generate(code, lanes, [integers(norm.list()), beta])
    assert results == [None, irreducible(code, beta)]


def test_every_beta_takes_the_same_time():
    code = toys.CODES["m7"]
    inputs = betas(code, random.Random(0))
    assert len({generate(code, 2, [beta], stall=0)[1] for beta in inputs}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mceliece348864", "mceliece6960119"])
def test_full_size(name):
    code = CODES[name]
    beta = random_beta(code, random.Random(0))
    assert generate(code, 32, [beta])[0] == [irreducible(code, beta)]
