"""LiteDRAM for a DDR3 chip on an ECP5, with the software's control locked after start-up."""

from typing import Any

from litedram import modules
from litedram.core import LiteDRAMCore
from litedram.init import get_sdram_phy_c_header
from litex.soc.interconnect.csr import CSRStorage
from migen import If, Module, ResetInserter, Signal

from litepqc.soc.peripherals.sdram import START, lean_settings, sdram_chip

_REFRESH_NS = 350
"""The longest that a DDR3 chip of any size may take. LiteDRAM gives Micron's time in cycles of
800 MHz, which at the rate of an ECP5 last four times as long as this."""
_ROW_BITS = 11
"""With 16 data lines they reach 32 MiB, which is room for every engine at once."""


def ddr3_chip(name: str, system_hz: int) -> modules.SDRAMModule:
    """The timings of the chip called `name`, and the geometry of its first rows."""
    chip: Any = sdram_chip(name, "1:2", system_hz)
    chip.timing_settings.tRFC = chip.ns_to_cycles(_REFRESH_NS)
    chip.geom_settings.rowbits = _ROW_BITS
    return chip


class Ddr3(LiteDRAMCore):
    """Drives `phy`, which has the registers of an `ECP5DDRPHY`, and gives ports from `crossbar`.

    LiteX's code starts and levels the chip through `dfii`, which can read any address. A change to
    the PHY's bit slip could also bring a part of another port's word into the CPU's. So writing
    `start` holds two registers in reset for good: the one that gives `dfii` the chip, and the one
    that selects the bytes whose delay and slip are to change.
    """

    def __init__(self, phy: Module, chip: modules.SDRAMModule) -> None:
        geometry, timings = chip.geom_settings, chip.timing_settings
        settings = lean_settings(queue=2)  # With one, a port waits for all the banks' logic.
        super().__init__(phy, geometry, timings, chip.clk_freq, controller_settings=settings)
        self.start, self.started = CSRStorage(name="start", description=START), Signal()
        self.sync += If(self.start.storage, self.started.eq(1))
        for register in (self.dfii._control, phy._dly_sel):
            held: Any = ResetInserter()(register)
            self.comb += held.reset.eq(self.started)

    def header(self) -> str:
        """sdram_phy.h, which tells LiteX's code of the PHY and of the chip's mode registers."""
        settings = self.controller.settings
        return get_sdram_phy_c_header(settings.phy, settings.timing, settings.geom)
