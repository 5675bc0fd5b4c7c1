"""Small designs for a Tang Nano 20K, through the open tools."""

import re
import sys

import pytest
from migen import ClockDomain, Module
from migen.fhdl import verilog

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import gowin
from litepqc.soc.fpga.ecp5 import tool_command
from litepqc.soc.fpga.nextpnr import GOWIN
from litepqc.soc.fpga.preparation import prepare
from litepqc.soc.peripherals.noise import RingOscillators
from litepqc.soc.toolchain import tools

pytestmark = pytest.mark.slow

FAMILY = "GW2A-18C"
CHAIN = """
module top(input clk, output reg sdram_a);
    reg first;
    wire [40:0] links;
    assign links[0] = first;
    for (genvar k = 0; k < 40; k = k + 1)
        (* keep *) LUT1 #(.INIT(2'b01)) link(.I0(links[k]), .F(links[k + 1]));
    always @(posedge clk) {first, sdram_a} <= {~first, links[40]};
endmodule
"""


def run(folder, tool, *arguments):
    tools.run(tool, [*tool_command(tool), *arguments], folder)


def route(folder, source, output, *, widen):
    (folder / "top.v").write_text(source)
    (folder / "top.cst").write_text(f'IO_LOC "clk" 4;\nIO_LOC "{output}" 15;\n')
    run(folder, "yosys", "-p", "read_verilog -sv top.v; synth_gowin -top top -json top.json")
    if widen:
        prepare(GOWIN, folder / "top.json", FAMILY).replace(folder / "top.json")
    options = f"--device GW2AR-LV18QN88C8/I7 --vopt family={FAMILY} --vopt cst=top.cst"
    options += " --json top.json --write routed.json --sdf delays.sdf --ignore-loops"
    run(folder, "nextpnr-himbaechel", *options.split())


@pytest.mark.parametrize("widen", [pytest.param(False, marks=pytest.mark.ci), True])
def test_the_bitstream_holds_the_rings_as_inverters(tmp_path, widen):
    """LiteX's own script, which a user may run by hand, widens no LUT."""
    m, rings = Module(), RingOscillators("GW2AR-18")
    m.submodules.rings, m.clock_domains.cd_sys = rings, ClockDomain("sys", reset_less=True)
    m.cd_sys.clk.name_override, rings.bit.name_override = "clk", "noise"
    route(tmp_path, str(verilog.convert(m, {m.cd_sys.clk, rings.bit})), "noise", widen=widen)
    run(tmp_path, "gowin_pack", "-d", FAMILY, "-o", "top.fs", "routed.json")
    unpack = [sys.executable, "-m", "apycula.gowin_unpack", "-d", FAMILY, "-o", "back.v", "top.fs"]
    tools.run("gowin_unpack", unpack, tmp_path)
    tables = re.findall(r"\.INIT = 16'h(\w+)", (tmp_path / "back.v").read_text())
    assert tables.count("5555") == 3 + 5 + 7 + 11 + 13 + 17


def test_a_path_through_narrow_luts_and_one_to_a_pad_are_timed(tmp_path):
    route(tmp_path, CHAIN, "sdram_a", widen=True)
    assert gowin.time_design(tmp_path / "top.json", tmp_path, 48) < 1000 / (40 * 0.5)
    with pytest.raises(BuildError, match="from a register to sdram_a takes"):
        gowin.time_design(tmp_path / "top.json", tmp_path, 250)
