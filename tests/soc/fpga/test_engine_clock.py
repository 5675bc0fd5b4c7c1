import re
from itertools import pairwise

import pytest

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import engine_clock
from litepqc.soc.fpga.boards import ENGINE_CLOCKS
from litepqc.soc.fpga.engine_clock import OF_BOARDS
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
    assert OF_BOARDS.choose(mhz, wanted) == hz


@pytest.mark.parametrize(
    ("mhz", "wanted", "needed"), [(41, None, "40$"), (61, 60_000_000, "60. It meets --clock 58.75")]
)
def test_a_clock_without_its_margin_is_refused(mhz, wanted, needed):
    with pytest.raises(
        BuildError, match=rf"reaches {mhz}\.00 MHz, and needs 3% more than {needed}"
    ):
        OF_BOARDS.choose(mhz, wanted)


def test_a_pll_in_an_unknown_form_is_left_alone(tmp_path):
    config = tmp_path / "litepqc.config"
    config.write_text(text := ".tile MIB_R0C0:PLL0_UL\nword: CLKI_DIV 0000001\n")
    with pytest.raises(BuildError, match="unknown form"):
        OF_BOARDS.set_clock(config, 60_000_000)
    assert config.read_text() == text


def test_each_clock_is_made_exactly_with_the_oscillator_in_its_range(tmp_path):
    config, other = tmp_path / "litepqc.config", ENGINE_PLL.replace("0011111", "0000011")
    for hz in ENGINE_CLOCKS:
        config.write_text(other + ENGINE_PLL)
        OF_BOARDS.set_clock(config, hz)
        before, tuned = config.read_text()[: len(other)], config.read_text()[len(other) :]
        words = {k: int(x, 2) + 1 for k, x in re.findall(r"word: (\w+) ([01]{7})\n", tuned)}
        vco = 25e6 / words["CLKI_DIV"] * words["CLKOS_DIV"]
        assert 400e6 <= vco <= 800e6
        assert (before, vco / words["CLKOP_DIV"]) == (other, hz)
        assert all(words[f"CLKO{x}_CPHASE"] == words[f"CLKO{x}_DIV"] for x in "PS")


def test_the_boards_clocks_are_those_of_the_manual_from_either_oscillator():
    steps = *range(40_000_000, 80_000_000, 1_250_000), *range(80_000_000, 125_000_001, 2_500_000)
    assert steps == ENGINE_CLOCKS
    assert engine_clock.of_own_pll(100e6) == OF_BOARDS


@pytest.mark.parametrize("mhz", [8, 12, 25, 27, 30, 48, 50, 62, 100, 125])
def test_every_stock_oscillator_gives_fine_steps_within_the_plls_limits(mhz):
    reference = mhz * 1e6 / engine_clock.input_divider(mhz * 1e6)
    assert reference >= min(mhz, 10) * 1e6
    dividers = engine_clock.of_own_pll(mhz * 1e6).dividers
    for hz, divider in dividers.items():
        assert 400e6 <= reference * divider[1] <= 800e6
        assert reference * divider[1] / divider[0] == pytest.approx(hz, abs=1)
    assert max(b / a for a, b in pairwise([40e6, *dividers, 125e6])) < 1.04


def test_the_clock_that_is_routed_is_like_no_other():
    assert OF_BOARDS.apart_from([50e6, 25e6]).routed_at == 40_000_000
    assert OF_BOARDS.apart_from([40.3e6, 41.25e6]).routed_at == 42_500_000


@pytest.mark.parametrize(
    ("mhz", "hz"), [(68.5714, 68_571_429), (68.5, 60_000_000), (30, 40_000_000), (125, 120_000_000)]
)
def test_a_wish_is_rounded_down_to_what_the_pll_makes(mhz, hz):
    assert engine_clock.of_spare_output(480e6, 3).at_most(mhz * 1e6) == hz
