"""A LiteX SoC as a board's target makes it, with the BIOS and DDR3, under the simulator."""

from copy import copy
from importlib import import_module
from unittest.mock import patch

from litedram.modules import MT41K64M16
from litedram.phy.model import SDRAMPHYModel
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.cores.uart import RS232PHY, UART, RS232PHYModel
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import stream

from litepqc.cores.build import Build
from litepqc.soc.engine import add_engine
from litepqc.soc.fpga.boards import CLOCK_HZ
from litepqc.soc.peripherals.noise import share_noise
from litepqc.soc.sim.simulated_soc import add_ethernet, expose_engine, harness_pins, write_verilog
from litepqc.soc.sim.simulator import Simulator

CLOCK, BAUD = 10_000_000, 230_400  # A slow clock, so that the BIOS's waits are few cycles.


def target_and_memory(target, **options):
    """A target's SoC, and LiteDRAM's model of its chip, with the latencies of its PHY."""
    with (
        patch.object(SoCCore, "add_sdram", autospec=True, side_effect=SoCCore.add_sdram) as added,
        patch.object(SoCCore, "add_uart"),  # An OrangeCrab's needs a package that pip lacks.
    ):
        kind = import_module(f"litex_boards.targets.{target}").BaseSoC
        soc = kind(cpu_variant="standard", **options)
    chip, settings = added.call_args.kwargs["module"], copy(added.call_args.kwargs["phy"].settings)
    settings.phytype, settings.read_leveling = "SDRAMPHYModel", False  # It has nothing to train.
    settings.bitslips = settings.delays = 0
    return soc, SDRAMPHYModel(chip, settings, clk_freq=soc.sys_clk_freq)


class StockSoc(SoCCore):
    """With a `memory` from `target_and_memory`, its line takes whole bytes, which is faster."""

    def __init__(self, params, profile, beside=(), memory=None, ethernet=False):
        platform = SimPlatform("stock", [])
        pins = harness_pins(platform)
        super().__init__(
            platform, CLOCK_HZ if ethernet else CLOCK, integrated_rom_size=0x10000, with_uart=False
        )
        self.crg = CRG(pins["clk"])
        self.sram.mem.init = None
        self.uart_phy = (
            RS232PHYModel(pins["serial"]) if memory else RS232PHY(pins["line"], CLOCK, BAUD)
        )
        self.uart = UART(self.uart_phy)
        self.irq.add("uart")
        self.ddrphy = memory or SDRAMPHYModel(
            MT41K64M16(100e6, "1:4"), data_width=16, clk_freq=100e6
        )
        self.add_sdram("sdram", phy=self.ddrphy, module=self.ddrphy.module)
        for test in ("DATA", "ADDR"):
            self.add_constant(f"MEMTEST_{test}_SIZE", 1024)

        builds, noise = (Build(params, profile), *beside), stream.Endpoint([("data", 8)])
        engines = [add_engine(self, build, instantiate=False) for build in builds]
        self.comb += [noise.valid.eq(1), noise.data.eq(pins["noise"])]
        share_noise(self, noise, 0, engines)
        if ethernet:
            add_ethernet(self)
        expose_engine(self, pins)
        self.comb += pins["working"].eq(1)

    def build(self, *arguments, **options):
        """The simulator does that."""


class StockSimulator(Simulator):
    """`folder` becomes LiteX's build folder."""

    def __init__(self, params, profile, folder, beside=(), memory=None, ethernet=False):
        super().__init__([Build(params, profile), *beside], ethernet=ethernet)
        self._baudrate = None if memory else BAUD * CLOCK_HZ / CLOCK
        self._folder, soc = folder, StockSoc(params, profile, beside, memory, ethernet)
        self.memories = [b.memory(soc.sdram.crossbar.controller.data_width) for b in self.builds]
        Builder(soc, str(folder)).build()
        write_verilog(soc, folder)
        (folder / "rom.init").write_text("".join(f"{word:08x}\n" for word in soc.rom.mem.init))

    def sources(self):
        return self._folder

    def _rom(self, sources):
        return sources
