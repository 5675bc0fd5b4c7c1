import random

import pytest

from litepqc.cores.mceliece.params import CODES
from litepqc.sage_ref.mceliece.fields import elements, extension_field, polynomial
from litepqc.sage_ref.mceliece.irreducible import irreducible
from litepqc.soc.schemes.mceliece.blocks import arithmetic
from tests import toys
from tests.testbench import answer, assert_right, times

every_code = pytest.mark.parametrize("code", toys.CODES.values(), ids=toys.CODES)


def random_beta(code, rng):
    return [rng.randrange(1, code.q) for _ in range(code.t)]


@every_code
def test_the_model_gives_an_irreducible_polynomial_with_root_beta(code):
    beta = random_beta(code, random.Random(0))
    g = polynomial(code.field, [*irreducible(code, beta), 1])
    root = extension_field(code)(elements(code.field, beta))
    assert g.is_irreducible()
    assert sum(coefficient * root**k for k, coefficient in enumerate(g)) == 0


@every_code
@pytest.mark.parametrize("lanes", [1, 2, 4, 32])
def test_successes_and_failures_match_the_model(code, lanes):
    block = arithmetic.irreducible(code, lanes)
    assert [answer(block, case)["failed"][0] for case in block.rare] == [1, 0, 1, 0, 1]
    assert_right(block)


def test_every_beta_takes_the_same_time():
    assert len(times(arithmetic.irreducible(toys.CODES["m7"], 2))) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mceliece348864", "mceliece6960119"])
def test_full_size(name):
    assert_right(arithmetic.irreducible(CODES[name], 32), trials=1)
