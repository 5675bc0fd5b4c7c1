"""The bounds, on small designs that nextpnr has routed and on reports made by hand."""

import json

import pytest
from litex.build.generic_platform import IOStandard, Pins
from litex.build.io import SDRTristate
from litex.build.lattice import LatticeECP5Platform
from migen import ClockDomain, Instance, Module, Signal

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import ecp5, untimed
from litepqc.soc.fpga.delays import REGISTER, slowest_paths
from litepqc.soc.fpga.pad_registers import use_pad_registers
from litepqc.soc.toolchain import tools

BALLS = {"clk": "G2", "led": "B2", "sdram_dq": "J16 L18 A2 T2"}  # The last two are far away.


def routed(folder, in_pads):
    """A bus of registered tristates, an LED and a ring oscillator."""
    pins = [(name, 0, Pins(balls), IOStandard("LVCMOS33")) for name, balls in BALLS.items()]
    platform = LatticeECP5Platform("LFE5U-25F-6BG381C", pins, toolchain="trellis")
    if in_pads:
        use_pad_registers(platform)
    m, count, sensed, ring = Module(), Signal(8), Signal(4), Signal()
    m.clock_domains.cd_sys = ClockDomain("sys", reset_less=True)
    m.comb += m.cd_sys.clk.eq(platform.request("clk"))
    m.sync += [count.eq(count + sensed + ring), platform.request("led").eq(count[7])]
    m.specials += Instance("LUT4", p_INIT=0x5555, i_A=ring, i_B=0, i_C=0, i_D=0, o_Z=ring)
    dq = platform.request("sdram_dq")
    m.specials += [SDRTristate(dq[k], count[k], count[6], sensed[k]) for k in range(4)]
    platform.build(m, build_dir=folder, run=False)
    ecp5.synthesize(folder, ["top.v"], "top")
    options = "--25k --package CABGA381 --json top.json --lpf top.lpf --ignore-loops"
    options += f" --report report.json --sdf {untimed.SDF}"
    tools.run("nextpnr", [*ecp5.tool_command("nextpnr-ecp5"), *options.split()], folder)
    return folder / "top.json"


@pytest.mark.slow
@pytest.mark.ci
def test_an_enable_in_the_fabric_is_refused_with_nextpnrs_own_figure(tmp_path):
    netlist = routed(tmp_path, in_pads=False)
    paths = json.loads((tmp_path / "report.json").read_text())["critical_paths"]
    [steps] = (path["path"] for path in paths if path["to"] == "<async>")
    ns = sum(step["delay"] for step in steps)
    with pytest.raises(
        BuildError, match=rf"to sdram_dq\[\d\] takes {ns:.2f} ns, and may take 3\.00"
    ):
        untimed.check_ecp5(netlist, tmp_path, 50)


@pytest.mark.slow
@pytest.mark.ci
def test_an_enable_in_the_pads_passes_at_any_clock(tmp_path):
    netlist = routed(tmp_path, in_pads=True)
    untimed.check_ecp5(netlist, tmp_path, 200)
    paths = slowest_paths(tmp_path / untimed.SDF, netlist)
    assert [paths[REGISTER, f"sdram_dq[{k}]"] for k in range(4)] == [0.1] * 4
    assert paths[REGISTER, "led"] > 0


@pytest.mark.parametrize(
    ("pin", "most_ns"),
    [("sdram_a[3]", 3), ("IO_sdram_dq[0]", 3), ("sdram_clock", 30), ("serial_tx", 30)],
)
def test_a_pin_has_the_same_bound_in_both_directions(pin, most_ns):
    paths = {(REGISTER, pin): 1, (pin, REGISTER): 1, (REGISTER, REGISTER): 1}
    assert [path.most_ns for path in untimed.at_pins(paths, 5)] == [most_ns] * 2


@pytest.mark.parametrize(
    ("start", "end", "bounds"),
    [
        ("posedge sys", "posedge sys2x", [10]),
        ("posedge engine", "negedge sys", [8]),
        ("posedge sys", "posedge ethernet", [12.5]),
        ("posedge unrated", "posedge sys", [20]),
        ("posedge sys", "negedge sys", []),
        ("<async>", "posedge sys", []),
    ],
)
def test_a_crossing_has_a_cycle_of_its_faster_clock(start, end, bounds):
    rates = {"sys": 50, "sys2x": 100, "engine": 40, "ethernet": 125}
    report = {
        "fmax": {name: {"constraint": mhz} for name, mhz in rates.items()},
        "critical_paths": [{"from": start, "to": end, "path": []}],
    }
    assert [path.most_ns for path in untimed.between_clocks(report, {40: 125})] == bounds
