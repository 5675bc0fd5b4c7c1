"""The engine's own clock in the SoC of an ECP5's target."""

import re
from importlib import import_module
from pathlib import Path

import pytest
from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from migen import ClockDomain, Signal

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import ecp5, nextpnr, seeds, untimed
from litepqc.soc.targets.clocks import add_engine_clock
from litepqc.soc.targets.job import Job


class Soc(LiteXModule):
    """A Colorlight i5 with a PLL for each of `plls`, which lists its outputs' MHz."""

    def __init__(self, *plls, toolchain="trellis"):
        self.platform = import_module("litex_boards.platforms.colorlight_i5").Platform(
            toolchain=toolchain
        )
        self.sys_clk_freq, self.plls, self.domains = 50e6, [ECP5PLL() for _ in plls], []
        oscillator = self.platform.request("clk25")
        for pll, rates in zip(self.plls, plls, strict=True):
            self.submodules += pll
            pll.register_clkin(oscillator, 25e6)
            for mhz in rates:
                self.domains.append(f"own{len(self.domains)}" if self.domains else "sys")
                self.clock_domains += (domain := ClockDomain(self.domains[-1]))
                pll.create_clkout(domain, mhz * 1e6)

    def add_clock(self, hz=None, generate_only=False):
        self.notes, job = [], Job("", (), [], Path(), 1, False, hz, generate_only)
        return add_engine_clock(self, job, self.notes)

    def write(self, folder):
        """With a counter in each domain. Returns the Verilog."""
        lit = 0
        for name in [*self.domains, "engine"]:
            count, sync = Signal(4), getattr(self.sync, name)
            sync += count.eq(count + 1)
            lit ^= count[-1]
        self.comb += self.platform.request("user_led_n").eq(lit)
        self.platform.build(self, build_dir=str(folder), build_name="top", run=False)
        return (folder / "top.v").read_text()


def rates(verilog):
    """The MHz of each PLL's outputs, from its dividers."""
    for text in re.findall(r"(?s)\nEHXPLLL #\((.*?)\) EHXPLLL", verilog):
        dividers = {k: int(x) for k, x in re.findall(r"\.CLK(\w+)_DIV +\(\d+'d(\d+)", text)}
        feedback = dividers[re.search(r'"INT_(\w+)"', text)[1]] * dividers.pop("FB")
        vco = 25 / dividers.pop("I") * feedback
        yield [vco / dividers[name] for name in sorted(dividers)]


def test_a_free_pll_is_taken_and_routed_unlike_the_targets_clocks(tmp_path):
    soc = Soc([50, 40])
    clock = soc.add_clock()
    assert (clock.in_sources, clock.wanted, soc.notes) == (41_250_000, None, [])
    assert [41.25, 12.5] in rates(soc.write(tmp_path))


@pytest.mark.parametrize(("wish", "hz"), [(None, 50_000_000), (71_000_000, 70_000_000)])
def test_sources_that_are_not_routed_have_the_wish_or_the_systems_rate(wish, hz):
    assert Soc([50]).add_clock(wish, generate_only=True).in_sources == hz


def test_or_else_a_spare_output_is_and_the_others_stay(tmp_path):
    soc = Soc([50, 100, 25], [100])
    clock = soc.add_clock(70_000_000, generate_only=True)
    assert clock.in_sources == 66_666_667
    assert "coarse" in soc.notes[0]
    expected = [[50, 100, 25, 400], [100, 400, 400 / 6]]
    assert sorted(rates(soc.write(tmp_path))) == expected


@pytest.mark.parametrize(
    ("plls", "toolchain", "reason"),
    [
        ([], "trellis", "ECP5PLL"),
        ([[50]], "diamond", "the open tools"),
        ([[50, 100, 25]] * 2, "trellis", "every output"),
    ],
)
def test_without_either_the_engine_has_the_systems_clock(plls, toolchain, reason):
    assert Soc(*plls, toolchain=toolchain).add_clock() is None
    with pytest.raises(BuildError, match=f"--clock cannot be set.*{reason}"):
        Soc(*plls, toolchain=toolchain).add_clock(60_000_000)


def test_a_report_without_the_engines_clock_is_refused():
    judge = ecp5.engine_judge(Soc([50]).add_clock().tuning, None, 50_000_000)
    with pytest.raises(BuildError, match="period constraint of the oscillator"):
        judge(None, nextpnr.Routing(None, 0, [nextpnr.Clock(12, 90)]))


@pytest.mark.slow
@pytest.mark.parametrize("plls", [[[50]], [[50, 100], [100]]], ids=["own", "spare"])
def test_a_clock_that_is_set_after_routing_is_as_nextpnr_would_set_it(plls, tmp_path):
    def route(folder, generate_only):
        soc = Soc(*plls)
        clock = soc.add_clock(100_000_000, generate_only)
        soc.write(folder)
        ecp5.synthesize(folder, ["top.v"], "top")
        task = ecp5.task(folder, "top", "LFE5U-25F", ["--lpf", "top.lpf", "--sdf", untimed.SDF])
        judge = ecp5.engine_judge(clock.tuning, clock.wanted, 50_000_000)
        seeds.route(task, [1], (lambda *_: 0) if generate_only else judge)
        return clock, folder / "top.config"

    def dividers(config):
        return sorted(re.findall(r"word: CLK\w+_(?:DIV|CPHASE) \d+", config.read_text()))

    (clock, tuned), (_, direct) = route(tmp_path / "a", False), route(tmp_path / "b", True)
    assert dividers(tuned) != dividers(direct)
    clock.tuning.set_clock(tuned, clock.wanted)
    assert dividers(tuned) == dividers(direct)
