import pytest

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import ecp5


@pytest.mark.parametrize(
    ("fpga", "options"),
    [
        ("LFE5U-12F", "--12k --package CABGA381 --speed 6"),
        ("LFE5UM-45F-7BG381C", "--um-45k --package CABGA381 --speed 7"),
        ("LFE5UM5G-85F-8BG554I", "--um5g-85k --package CABGA554 --speed 8"),
    ],
)
def test_a_chips_name_gives_its_package_and_its_speed(fpga, options):
    assert ecp5.chip_options(fpga) == options.split()


def test_another_name_is_refused():
    with pytest.raises(BuildError, match="xc7a35t is not the name of an ECP5"):
        ecp5.chip_options("xc7a35t")
