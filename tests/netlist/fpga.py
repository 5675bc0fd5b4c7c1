"""A SoC's netlist as a board sees it: by the balls of its package, and not by its ports' names.

The PLLs, the ring oscillators and the pads of the tristates are cut out, and their nets become
ports for board.cpp to drive. The I/O registers are flip-flops in the netlist, and stay there.
"""

import re
from enum import Flag, auto
from fractions import Fraction
from typing import NamedTuple

from tests.netlist.wiring import GND, OSCILLATOR_HZ, VCC

_PLL_OUTPUTS = ("CLKOP", "CLKOS", "CLKOS2", "CLKOS3")
_VCO_HZ = (400e6, 800e6)
_INVERTER = 0x5555  # A LUT4's table for the inverse of its input A.


class Ball(NamedTuple):
    direction: str
    net: int | str
    """A number, or a constant such as "1"."""
    pull: str | None


class Clock(NamedTuple):
    period_ps: int
    delay_ps: int


class Lines(Flag):
    """The SDRAM's, as board.cpp groups them."""

    COMMANDS = auto()
    DATA_OUT = auto()
    ENABLES = auto()
    DATA_IN = auto()


class Fpga:
    """The module `netlist` with the constraints `lpf`, on a board with `wiring`.

    A design that does not suit the wiring or the models is a ValueError.

    Attributes:
        balls: Each `Ball` that the design uses, by name.
        clocks: The PLLs' outputs that drive something. The engine's is the last.
        rings: The length of each ring oscillator.
        late: The `Lines` of which any has a path through the fabric, and so takes longer.
        module: What is left to simulate, with the ports that board.cpp expects.
    """

    def __init__(self, netlist, lpf, wiring):
        self.wiring, self.balls = wiring, _balls(netlist["ports"], lpf)
        self._cells, self._ports = dict(netlist["cells"]), {}
        self._unwired = set(self.balls) - set(wiring.others.split())

        self._cut_plls()
        self._cut_rings()
        self._cut_tristates()
        self._model_ddr_outputs()
        for name in ("button", "rx"):
            self._add_port(name, "input", self._nets(getattr(wiring, name), "input"))
        for name, balls in {"tx": wiring.tx, "led": wiring.led, **wiring.sdram}.items():
            self._add_port(name, "output", self._nets(balls, "output"))
        if self._unwired:
            raise ValueError(f"the board has nothing for us on {' '.join(sorted(self._unwired))}")
        self.late = self._through_the_fabric()
        self.module = {"ports": self._ports, "cells": self._cells}

    def _add_port(self, name, direction, nets):
        self._ports[name] = {"direction": direction, "bits": nets}

    def _nets(self, balls, direction=None):
        nets = []
        for name in balls.split():
            if name in (GND, VCC):
                nets.append("1" if name == VCC else "0")
                continue
            if name not in self.balls or direction not in (None, self.balls[name].direction):
                raise ValueError(f"the board needs an {direction or 'inout'} on {name}")
            self._unwired.discard(name)
            nets.append(self.balls[name].net)
        return nets

    def _take(self, wanted):
        names = [name for name, cell in self._cells.items() if wanted(cell)]
        return [self._cells.pop(name) for name in names]

    def _read_nets(self):
        pins = (cell["connections"].values() for cell in self._cells.values())
        return {net for connections in pins for nets in connections for net in nets}

    def _cut_plls(self):
        plls, read = self._take(lambda cell: cell["type"] == "EHXPLLL"), self._read_nets()
        plls.sort(key=lambda pll: int(pll["parameters"]["CLKI_DIV"], 2))
        system, engine = (pll["connections"] for pll in plls)
        oscillator, self.clocks, outputs = self._nets(self.wiring.oscillator, "input"), [], []
        for pll in plls:
            pins = pll["connections"]
            if (pins["CLKI"], pins["STDBY"], pins["RST"]) != (oscillator, ["0"], system["RST"]):
                raise ValueError("a PLL does not follow the board's oscillator and button")
            used = [name for name in _PLL_OUTPUTS if read.intersection(pins.get(name, []))]
            self.clocks += [pll_clock(pll["parameters"], name) for name in used]
            outputs += [pins[name][0] for name in used]
        self._add_port("pll_clocks", "input", outputs)
        self._add_port("pll_locked", "input", system["LOCK"] + engine["LOCK"])
        self._add_port("pll_reset", "output", system["RST"])

    def _cut_rings(self):
        """Each closed loop of inverters gives way to a random bit, at the node that is sampled."""
        luts = self._take(lambda cell: cell["type"] == "LUT4" and "keep" in cell["attributes"])
        inverters = (lut for lut in luts if int(lut["parameters"]["INIT"], 2) == _INVERTER)
        before = {lut["connections"]["Z"][0]: lut["connections"]["A"][0] for lut in inverters}
        sampled = sorted(self._read_nets().intersection(before))
        self.rings = []
        for start in sampled:
            node, length = before.pop(start), 1
            while node in before:
                node, length = before.pop(node), length + 1
            if node != start or length % 2 == 0:
                raise ValueError("a ring oscillator is not a loop of an odd number of inverters")
            self.rings.append(length)
        self._add_port("rings", "input", sampled)

    def _cut_tristates(self):
        cells = self._take(lambda cell: cell["type"] == "TRELLIS_IO")
        pads = {cell["connections"]["B"][0]: cell["connections"] for cell in cells}
        lines = [pads[net] for net in self._nets(self.wiring.dq)]
        self._add_port("dq_in", "input", [pad["O"][0] for pad in lines])
        self._add_port("dq_out", "output", [pad["I"][0] for pad in lines])
        self._add_port("dq_off", "output", [pad["T"][0] for pad in lines])

    def _through_the_fabric(self):
        """nextpnr puts a flip-flop with `syn_useioff` in its pad, if it serves that pad alone."""
        registers = [c for c in self._cells.values() if "syn_useioff" in c.get("attributes", ())]
        in_pads = {cell["connections"][pin][0] for cell in registers for pin in ("DI", "Q")}
        ports = {
            Lines.COMMANDS: self.wiring.sdram.keys() - {"clk"},
            Lines.DATA_OUT: ["dq_out"],
            Lines.ENABLES: ["dq_off"],
            Lines.DATA_IN: ["dq_in"],
        }
        late = Lines(0)
        for lines, names in ports.items():
            nets = [net for name in names for net in self._ports[name]["bits"]]
            nets = [net for net in nets if net not in ("0", "1")]
            if len(in_pads.intersection(nets)) < len(nets):
                late |= lines
        return late

    def _model_ddr_outputs(self):
        """D0 while the clock is high and D1 while it is low. Constants need no registers."""
        for k, cell in enumerate(self._take(lambda cell: cell["type"] == "ODDRX1F")):
            pins = cell["connections"]
            if not {*pins["D0"], *pins["D1"]} <= {"0", "1"} or pins.get("RST", ["0"]) != ["0"]:
                raise ValueError("the model of ODDRX1F only forwards a clock")
            self._cells[f"ddr_output{k}"] = {
                "type": "$_MUX_",
                "connections": {
                    "A": pins["D1"],
                    "B": pins["D0"],
                    "S": pins["SCLK"],
                    "Y": pins["Q"],
                },
            }


def _balls(ports, lpf):
    sites = dict(re.findall(r'LOCATE COMP "(.+?)" SITE "(\w+)"', lpf))
    pulls = dict(re.findall(r'IOBUF PORT "(.+?)" .*PULLMODE=(\w+)', lpf))
    balls = {}
    for name, port in ports.items():
        for k, net in enumerate(port["bits"]):
            line = f"{name}[{k}]" if len(port["bits"]) > 1 else name
            balls[sites[line]] = Ball(port["direction"], net, pulls.get(line))
    return balls


def pll_clock(parameters, output):
    """The `Clock` on one output of an EHXPLLL with internal feedback, fed by the oscillator."""

    def number(name):
        return int(parameters[name], 2)

    feedback = "CLK" + parameters["FEEDBK_PATH"].removeprefix("INT_")
    vco_hz = Fraction(OSCILLATOR_HZ, number("CLKI_DIV"))
    vco_hz *= number("CLKFB_DIV") * number(f"{feedback}_DIV")
    if not _VCO_HZ[0] <= vco_hz <= _VCO_HZ[1]:
        raise ValueError(f"the PLL's oscillator cannot run at {float(vco_hz) / 1e6:g} MHz")
    if {parameters.get(f"{name}_ENABLE") for name in (output, feedback)} != {"ENABLED"}:
        raise ValueError(f"the PLL's {output} or its feedback is not enabled")

    # The coarse phase counts the oscillator's cycles from one less than the divider, and the fine
    # phase counts eighths of them.
    divider, cycle_ps = number(f"{output}_DIV"), 10**12 / vco_hz
    cycles = number(f"{output}_CPHASE") - (divider - 1) + Fraction(number(f"{output}_FPHASE"), 8)
    return Clock(round(divider * cycle_ps), round(cycles % divider * cycle_ps))
