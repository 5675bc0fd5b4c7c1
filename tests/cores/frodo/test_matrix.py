from dataclasses import replace

import pytest

from litepqc.soc.schemes.frodo.blocks import matrix
from tests.cores.frodo.toys import LATTICES, PROFILES
from tests.testbench import assert_right


@pytest.mark.parametrize(
    ("name", "masked"), [*((name, False) for name in PROFILES), ("1x2", True), ("4x4", True)]
)
def test_each_job_in_turn(name, masked):
    assert_right(matrix(LATTICES[640], replace(PROFILES[name], masked=masked)), trials=7)
