"""Binary Ring-LWE and SIKE as Verilog."""

import pytest

from tests.reuse.test_frodo import export, simulate

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("params", "options", "name"),
    [
        ("BinaryRingLWE-64", "--core multiplier", "rlwe_multiplier"),
        ("BinaryRingLWE-64", "--bus wishbone --operations encap", "rlwe_wishbone"),
        ("BinaryRingLWE-64", "", "rlwe_engine"),
        ("SIKEp16", "--core isogeny", "sike_isogeny"),
        ("SIKEp16", "--core ladder", "sike_ladder"),
        ("SIKEp16", "--operations keygen", "sike_engine"),
    ],
)
def test_the_testbench_passes(tmp_path, params, options, name):
    assert export(tmp_path, params, options) == name
    assert "PASS" in simulate(name, tmp_path)
