from collections import Counter

import pytest

from litepqc.cores.mceliece.decoding import berlekamp_massey
from tests.mutation.campaign import CAUGHT, HARMLESS, HUNG, SURVIVED, campaign, verdict
from tests.mutation.mutants import mutants_of


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("discrepancy.any() & (slack >= 0)", "slack >= 0", CAUGHT),
        ("~inverting", "inverting", CAUGHT),
        ("self.o.ready | ~self.o.valid", "~self.o.valid", HARMLESS),  # It only costs cycles.
    ],
)
def test_a_mutant_gets_its_verdict(old, new, expected):
    [mutant] = [m for m in mutants_of(berlekamp_massey.__name__) if (m.old, m.new) == (old, new)]
    assert verdict(mutant, "m=6,t=4,n=56", "berlekamp_massey")[0] == expected


@pytest.mark.slow
def test_core_fails_95_in_100_of_the_mutants_that_change_a_result_and_none_hangs_it():
    counts = campaign()
    print(counts)
    total = sum(counts.values(), Counter())
    assert all(each[CAUGHT] for each in counts.values())
    assert not total[HUNG]
    assert total[CAUGHT] >= 0.95 * (total[CAUGHT] + total[SURVIVED])
