"""Each core against both models. tests/trust has the whole engine."""

from dataclasses import replace

import pytest

from litepqc.cores.errors import BuildError
from litepqc.cores.rlwe.params import PARAMETER_SETS, ParameterSet
from litepqc.cores.rlwe.profiles import FAST, PROFILES, SMALL
from litepqc.cores.rlwe.scheme import RLWE
from litepqc.soc.schemes.rlwe import lab
from tests.testbench import assert_right, times

TINY = ParameterSet(16)
each_profile = pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)


@each_profile
@pytest.mark.parametrize("whole", [True, False], ids=["whole", "in words"])
def test_the_multiplier(profile, whole):
    assert_right(lab.multiplier(TINY, profile, whole=whole))


@each_profile
def test_the_decoder(profile):
    assert_right(lab.decoder(TINY, profile))


@pytest.mark.parametrize("profile", [FAST, SMALL], ids=["fast", "small"])
@pytest.mark.parametrize(
    "params", [TINY, *(pytest.param(s, marks=pytest.mark.slow) for s in PARAMETER_SETS.values())]
)
def test_the_multiplier_takes_one_time_whatever_its_factors(params, profile):
    assert times(lab.multiplier(params, profile)) == {params.n // profile.lanes + 2}


def test_lanes_that_the_engine_lacks_are_refused():
    with pytest.raises(BuildError, match="lanes must be 1, 2 or 4, not 3"):
        RLWE.memory_map(TINY, replace(FAST, lanes=3), None, RLWE.default_operations)
