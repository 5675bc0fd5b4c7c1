# amaranth: UnusedElaboratable=no
import random

import pytest

from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.params import CODES
from litepqc.sage_ref.mceliece.berlekamp_massey import locator
from litepqc.sage_ref.mceliece.fields import elements, integers, polynomial
from litepqc.sage_ref.sagemath import sage
from litepqc.soc.schemes.mceliece.blocks.arithmetic import berlekamp_massey
from tests import toys
from tests.testbench import assert_right, times

every_code = pytest.mark.parametrize("code", toys.CODES.values(), ids=toys.CODES)


def syndromes(code, error):
    """The 2t power sums of an error, which maps locations to values."""
    pairs = [elements(code.field, pair) for pair in [(0, 0), *error.items()]]
    return integers(sum(value * x**j for x, value in pairs) for j in range(2 * code.t))


def random_error(code, rng, weight, *, with_zero=False):
    locations = [0] * with_zero + rng.sample(range(1, code.q), weight - with_zero)
    return {x: rng.randrange(1, code.q) for x in locations}


def errors(code, rng):
    """No error, and then every weight up to t with and without the zero element."""
    yield {}
    for weight in range(1, code.t + 1):
        yield random_error(code, rng, weight)
        yield random_error(code, rng, weight, with_zero=True)


@every_code
def test_the_model_has_the_error_locations_as_roots(code):
    for error in errors(code, random.Random(0)):
        roots = [*error, *[0] * (code.t - len(error))]
        expected = sage.prod(polynomial(code.field, [root, 1]) for root in roots)
        assert polynomial(code.field, [*locator(code.field, syndromes(code, error)), 1]) == expected


@every_code
@pytest.mark.parametrize("lanes", [1, 2, 4, 16])
def test_it_matches_the_model(code, lanes):
    assert_right(berlekamp_massey(code.field, code.t, lanes), trials=31)


@pytest.mark.parametrize("lanes", [1, 4])
def test_all_syndromes_take_the_same_time(lanes):
    code = toys.CODES["m7"]
    assert len(times(berlekamp_massey(code.field, code.t, lanes))) == 1


@pytest.mark.parametrize(
    ("name", "lanes"),
    [
        ("mceliece348864", 16),
        pytest.param("mceliece348864", 1, marks=pytest.mark.slow),
        pytest.param("mceliece6960119", 4, marks=pytest.mark.slow),
    ],
)
def test_full_size(name, lanes):
    assert_right(berlekamp_massey(CODES[name].field, CODES[name].t, lanes), trials=2)


@pytest.mark.parametrize(
    ("t", "lanes", "cause"), [(4, 3, "power of two"), (4, 0, "power of two"), (1, 1, "at least 2")]
)
def test_bad_parameters_are_refused(t, lanes, cause):
    with pytest.raises(ValueError, match=cause):
        BerlekampMassey(toys.CODES["m6"].field, t, lanes)
