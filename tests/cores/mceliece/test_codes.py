from itertools import product

import pytest

from litepqc.cores.mceliece.codes import find_code, find_set
from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sage_ref.mceliece.fields import extension_field


def test_the_choices_that_keys_depend_on_stay_as_they_are():
    moduli = [0x13, 0x25, 0x43, 0x83, 0x11B, 0x203, 0x409, 0x805, 0x1009, 0x201B, 0x4021]
    assert [Field.of_degree(m).modulus for m in range(4, 15)] == moduli
    expected = {
        (11, 50, 2048): (((3, 1), (2, 1), (0, 8)), 32, 64),
        (12, 66, 3307): (((3, 1), (2, 1), (0, 3)), 32, 64),
        (13, 128, 8000): (((4, 1), (3, 1), (1, 1), (0, 15)), 32, 64),
        (12, 2, 100): (((1, 1), (0, 512)), 16, 32),
        (4, 3, 16): (((1, 1), (0, 1)), 4, 8),
        (4, 2, 9): (((1, 1), (0, 8)), 2, 2),
    }
    codes = {sizes: find_code(*sizes) for sizes in expected}
    assert {sizes: (c.extension, c.mu, c.nu) for sizes, c in codes.items()} == expected


@pytest.mark.parametrize("m", range(4, 15))
def test_sage_agrees_that_each_extension_is_a_field_and_that_none_before_it_is(m):
    for t in range(2, min(13, (2**m - 1) // m + 1)):
        code = find_code(m, t, 2**m)
        found = extension_field(code).modulus()
        assert found.is_irreducible()
        y, *_ = found.parent().gens()
        element = found.base_ring().from_integer
        *middle, (_, c) = code.extension
        b = sum(1 << degree - 1 for degree, _ in middle)
        for other_b, other_c in product(range(1, min(b + c, 2 ** (t - 1))), range(1, b + c)):
            if (other_b + other_c, other_b) < (b + c, b) and other_c < 2**m:
                terms = sum(y ** (k + 1) for k in range(t) if other_b >> k & 1)
                assert not (y**t + terms + element(other_c)).is_irreducible()


def test_a_name_has_any_order_case_and_spaces_and_may_end_in_a_form():
    params = find_set(" N=2048, m=11,t = 50pcf")
    assert (params.name, params.code) == ("m=11,t=50,n=2048pcf", find_code(11, 50, 2048))
    assert (params.semi_systematic, params.confirm) == (True, True)


def test_the_sizes_of_a_standard_code_name_the_standard_set():
    assert find_set("m=13,t=119,n=6960f") is PARAMETER_SETS["mceliece6960119f"]


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("m=3,t=2,n=8", "m must be from 4 to 14, not 3"),
        ("m=999999999,t=2,n=8", "m must be from 4 to 14"),
        ("m=8,t=1,n=256", "t must be at least 2"),
        ("m=11,t=50,n=2049", r"n must be at most 2\^m = 2048"),
        ("m=11,t=50,n=550", r"n must exceed m\*t = 550"),
        ("m=11,t=50", "once each"),
        ("m=11,t=50,t=50", "once each"),
        ("m=11,t=50,n=2048,k=1498", "once each"),
        ("m=11,t=-5,n=2048", "once each"),
    ],
)
def test_an_impossible_code_is_refused_with_its_rule(name, rule):
    with pytest.raises(ValueError, match=rule):
        find_set(name)
