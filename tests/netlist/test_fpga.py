"""The PLL's model, on settings of its own."""

import pytest

from tests.netlist.fpga import Clock, pll_clock


def settings(**changes):
    """An oscillator at 600 MHz, in the form that yosys gives."""
    numbers = {"CLKI_DIV": 2, "CLKFB_DIV": 8, "CLKOP_DIV": 6, "CLKOS_DIV": 12}
    numbers |= {"CLKOS_CPHASE": 11, "CLKOS_FPHASE": 0}
    words = {"FEEDBK_PATH": "INT_OP", "CLKOP_ENABLE": "ENABLED", "CLKOS_ENABLE": "ENABLED"}
    return {
        name: f"{value:b}" if isinstance(value, int) else value
        for name, value in (numbers | words | changes).items()
    }


@pytest.mark.parametrize(
    ("changes", "clock"),
    [
        ({}, Clock(20_000, 0)),
        ({"CLKOS_CPHASE": 14}, Clock(20_000, 5000)),
        ({"CLKOS_CPHASE": 12, "CLKOS_FPHASE": 4}, Clock(20_000, 2500)),
        ({"CLKOP_DIV": 8}, Clock(15_000, 0)),
    ],
)
def test_a_clock_follows_from_the_plls_settings(changes, clock):
    assert pll_clock(settings(**changes), "CLKOS") == clock


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"CLKI_DIV": 1}, "cannot run at 1200 MHz"), ({"CLKOP_ENABLE": "DISABLED"}, "not enabled")],
)
def test_a_pll_that_would_not_lock_is_refused(changes, cause):
    with pytest.raises(ValueError, match=cause):
        pll_clock(settings(**changes), "CLKOS")
