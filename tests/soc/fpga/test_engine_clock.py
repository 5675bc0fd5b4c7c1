import re

import pytest

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import engine_clock
from litepqc.soc.fpga.boards import ENGINE_CLOCKS
from tests.soc.fpga.netlists import ENGINE_PLL


@pytest.mark.parametrize(
    ("mhz", "wanted", "hz"),
    [
        (61.86, None, 60_000_000),
        (61.85, None, 58_750_000),
        (85, None, 80_000_000),
        (86, None, 82_500_000),
        (200, None, 125_000_000),
        (70, 50_000_000, 50_000_000),
    ],
)
def test_the_clock_is_the_highest_that_leaves_a_margin(mhz, wanted, hz):
    assert engine_clock.choose(mhz, wanted) == hz


@pytest.mark.parametrize(
    ("mhz", "wanted", "needed"), [(41, None, "40$"), (61, 60_000_000, "60. It meets --clock 58.75")]
)
def test_a_clock_without_its_margin_is_refused(mhz, wanted, needed):
    with pytest.raises(
        BuildError, match=rf"reaches {mhz}\.00 MHz, and needs 3% more than {needed}"
    ):
        engine_clock.choose(mhz, wanted)


def test_a_pll_in_an_unknown_form_is_left_alone(tmp_path):
    config = tmp_path / "litepqc.config"
    config.write_text(text := ".tile MIB_R0C0:PLL0_UL\nword: CLKI_DIV 0000001\n")
    with pytest.raises(BuildError, match="unknown form"):
        engine_clock.set_clock(config, 60_000_000)
    assert config.read_text() == text


def test_each_clock_is_made_exactly_with_the_oscillator_in_its_range(tmp_path):
    config, other = tmp_path / "litepqc.config", ENGINE_PLL.replace("0011111", "0000011")
    for hz in ENGINE_CLOCKS:
        config.write_text(other + ENGINE_PLL)
        engine_clock.set_clock(config, hz)
        before, tuned = config.read_text()[: len(other)], config.read_text()[len(other) :]
        words = {k: int(x, 2) + 1 for k, x in re.findall(r"word: (\w+) ([01]{7})\n", tuned)}
        vco = 25e6 / words["CLKI_DIV"] * words["CLKOS_DIV"]
        assert 400e6 <= vco <= 800e6
        assert (before, vco / words["CLKOP_DIV"]) == (other, hz)
        assert all(words[f"CLKO{x}_CPHASE"] == words[f"CLKO{x}_DIV"] for x in "PS")
