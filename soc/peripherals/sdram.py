"""LiteDRAM's controller for an SDR chip, with no more software control than start-up needs."""

from copy import copy
from typing import Any

from litedram import modules
from litedram.core.controller import ControllerSettings, LiteDRAMController
from litedram.core.crossbar import LiteDRAMCrossbar
from litedram.phy import dfi
from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRField, CSRStorage
from migen import If, Module, Signal

from litepqc.soc.fpga.boards import CLOCK_HZ

START = "Write 1 to hand the chip to the controller for good."

_TWINS = {"M12L2561616A": "MT48LC16M16"}
"""Chips that LiteDRAM lacks, and one with the same geometry, refresh, and timings in cycles."""


def sdram_chip(name: str, rate: str = "1:1", system_hz: int = CLOCK_HZ) -> modules.SDRAMModule:
    """The geometry and timings of the chip called `name`."""
    chip = getattr(modules, _TWINS.get(name, name))(system_hz, rate)
    # LiteDRAM rounds the time between refreshes up, although it is a maximum. Two cycles fewer
    # meet both the 64 ms for all rows and the 15.6 microseconds of the Colorlights' chips.
    chip.timing_settings.tREFI -= 2
    return chip


def lean_settings(queue: int = 1) -> ControllerSettings:
    """The engines work through page after page, so a long `queue` at each bank gains little."""
    return ControllerSettings(cmd_buffer_depth=queue, with_auto_precharge=False)


class Registered(LiteXModule):
    """`phy`, with a register on each of its signals.

    A PHY at double rate leaves those signals half a cycle, too little for the controller's logic.
    """

    def __init__(self, phy: Module) -> None:
        self.settings = copy(phy.settings)
        self.settings.read_latency += 2
        phases: Any = phy.dfi.phases
        first = phases[0]
        widths = map(len, (first.address, first.bank, first.cs_n, first.wrdata))
        self.dfi = dfi.Interface(*widths, nphases=len(phases))
        for pins in phases:
            pins.cke.reset = 1  # Or a reset would power the chip down.
        self.sync += self.dfi.connect(phy.dfi)


class Sdram(LiteXModule):
    """Drives `phy`, and gives native ports from `crossbar`.

    LiteDRAM's own command injector would let software read any address at any time. This one has
    no data path, and stops working once the controller has the chip.
    """

    def __init__(self, phy: Module, chip: modules.SDRAMModule) -> None:
        if phy.settings.nphases > 1:
            self.registers = phy = Registered(phy)
        self.controller = LiteDRAMController(
            phy.settings, chip.geom_settings, chip.timing_settings, chip.clk_freq, lean_settings()
        )
        self.crossbar = LiteDRAMCrossbar(self.controller.interface)

        self.command = CSRStorage(
            description="Writing sends one command to the chip, until `start` is written.",
            fields=[
                CSRField("address", 11, description="Address lines 0 to 10."),
                CSRField("we", description="Assert write enable."),
                CSRField("cas", description="Assert the column strobe."),
                CSRField("ras", description="Assert the row strobe."),
            ],
        )
        self.start = CSRStorage(description=START)

        started = Signal()
        self.sync += If(self.start.storage, started.eq(1))
        self.comb += self.controller.dfi.connect(phy.dfi)
        command = self.command.fields
        phases: Any = phy.dfi.phases
        for pins in phases:
            send = self.command.re & (pins is phy.dfi.p0)
            self.comb += If(
                ~started,
                pins.cs_n.eq(0),
                pins.bank.eq(0),
                pins.address.eq(command.address),
                pins.we_n.eq(~(send & command.we)),
                pins.cas_n.eq(~(send & command.cas)),
                pins.ras_n.eq(~(send & command.ras)),
            )
