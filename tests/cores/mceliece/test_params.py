from dataclasses import replace

import pytest

from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS
from litepqc.sage_ref.mceliece.fields import extension_field
from tests import toys

# The standard's bytes of a public key, a secret key, a ciphertext and a FixedWeight draw.
SIZES = {
    "mceliece348864": (261_120, 6_492, 96, 256),
    "mceliece460896": (524_160, 13_608, 156, 384),
    "mceliece6688128": (1_044_992, 13_932, 208, 512),
    "mceliece6960119": (1_047_319, 13_948, 194, 476),
    "mceliece8192128": (1_357_824, 14_120, 208, 256),
}


@pytest.mark.parametrize("name", CODES)
def test_sizes_are_the_standard_ones(name):
    code = CODES[name]
    sizes = code.public_key_bytes, code.secret_key_bytes, code.syndrome_bytes, code.draw_bytes
    assert sizes == SIZES[name]


def test_the_parts_of_a_secret_key_are_where_the_standard_puts_them():
    assert CODES["mceliece348864"].secret_key_fields == {
        "seed": range(32),
        "pivots": range(32, 40),
        "goppa": range(40, 168),
        "control": range(168, 6056),
        "rejection": range(6056, 6492),
    }


@pytest.mark.parametrize(
    ("form", "semi_systematic", "confirm", "ciphertext_bytes"),
    [
        ("", False, False, 194),
        ("f", True, False, 194),
        ("pc", False, True, 226),
        ("pcf", True, True, 226),
    ],
)
def test_a_suffix_names_the_form(form, semi_systematic, confirm, ciphertext_bytes):
    params = PARAMETER_SETS["mceliece6960119" + form]
    assert (params.semi_systematic, params.confirm) == (semi_systematic, confirm)
    assert params.ciphertext_bytes == ciphertext_bytes


def test_every_code_has_every_form():
    every_form = {name + form for name in SIZES for form in ("", "f", "pc", "pcf")}
    assert set(PARAMETER_SETS) == every_form


@pytest.mark.parametrize("name", [*toys.CODES, *CODES])
def test_the_extension_is_a_field(name):
    assert extension_field((toys.CODES | CODES)[name]).modulus().is_irreducible()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"field": Field(0xB)}, "m must be from 4 to 14"),
        ({"t": 1}, "t must be at least 2"),
        ({"n": 24}, r"n must exceed m\*t = 24"),
        ({"n": 65}, r"n must be at most 2\^m = 64"),
        ({"mu": 24, "nu": 32}, "window"),
        ({"nu": 3}, "window"),
        ({"nu": 40}, "window"),
        ({"extension": ((4, 1), (0, 1))}, "degree below t"),
        ({"extension": ((1, 0), (0, 1))}, "nonzero coefficient"),
    ],
)
def test_a_bad_code_is_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        replace(toys.CODES["m6"], **change)
