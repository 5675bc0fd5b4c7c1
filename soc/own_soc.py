"""This project's own SoC, which its boards and its simulator share."""

import logging
from collections.abc import Sequence
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any

from litex.build.generic_platform import GenericPlatform
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from migen import If, Module, Signal

from litepqc.cores.build import Build, in_order
from litepqc.cores.errors import BuildError
from litepqc.soc.engine import add_engine, engines_of
from litepqc.soc.fpga.boards import CLOCK_HZ, Board
from litepqc.soc.peripherals.ddr3 import Ddr3
from litepqc.soc.peripherals.noise import TestedNoise, sample_cycles, share_noise
from litepqc.soc.peripherals.sdram import Sdram
from litepqc.soc.peripherals.serial_port import CONSOLE_RATE, PAUSE_CYCLES, SerialPort
from litepqc.soc.peripherals.status_led import StatusLed
from litepqc.soc.toolchain.firmware import PHY_HEADER, write_headers

ROM_BYTES = 32 * 1024
"""The most that firmware may take. A bitstream keeps only what it does take."""
SRAM_BYTES = 4 * 1024
ENGINE_DOMAIN = "engine"


class OwnSoc(SoCCore):
    """A VexRiscv with ROM and SRAM, the serial port, and an engine for each of `builds`.

    A board gets the smallest CPU. Without one, the CPU has an instruction cache, so that fewer
    cycles need simulating. Neither has a data cache, which DMA would pass by.

    On a board the engines are in the clock domain `ENGINE_DOMAIN`, which a subclass must drive.
    """

    def __init__(
        self,
        platform: GenericPlatform,
        builds: Sequence[Build],
        board: Board | None,
        serial_phy: Module,
        sdram: Sdram | Ddr3 | None,
        *,
        simulated: bool = False,
    ) -> None:
        logging.getLogger().addHandler(logging.NullHandler())  # Or LiteX would log to stderr.
        hz = board.system_hz if board else CLOCK_HZ
        super().__init__(
            platform,
            hz,
            cpu_type="vexriscv",
            cpu_variant="minimal" if board else "lite",
            integrated_rom_size=ROM_BYTES,
            integrated_rom_init=[0],
            integrated_sram_size=SRAM_BYTES,
            bus_timeout=None,  # pyright: ignore[reportArgumentType]
            with_ctrl=False,
            with_timer=False,
            with_uart=False,
        )
        self.sram.mem.init = None  # Or the Verilog would need an empty file.
        self.serial_phy = serial_phy
        pause = 2**17 if simulated else PAUSE_CYCLES * hz // CLOCK_HZ
        self.serial = SerialPort(serial_phy, pause, hz // CONSOLE_RATE)
        self.bus.add_master("serial", self.serial.bus)
        if board:
            self._register_fetches()
        if sdram:
            self.sdram = sdram
        if isinstance(sdram, Ddr3):
            self.add_constant("SDRAM_IS_DDR3")
        elif sdram:
            self.add_constant("SDRAM_CAS_LATENCY", sdram.controller.settings.phy.cl)
            self.add_constant("SDRAM_BURST", sdram.controller.settings.phy.nphases)
        domain, place = (ENGINE_DOMAIN, board.name) if board else ("sys", "simulator")
        for build in in_order(builds):
            try:
                add_engine(self, build, clock_domain=domain, instantiate=not simulated)
            except ValueError as error:
                raise BuildError(f"{build.params.name} does not fit: {error}") from error
            self.add_constant(f"{build.scheme.name.upper()}_BOARD", place)

    def add_noise(self, bit: Signal) -> None:
        """Makes `bit`, once it is sampled and tested, the engines' noise."""
        self.noise = TestedNoise(self.platform, bit, sample_cycles(self.sys_clk_freq))
        share_noise(self, self.noise.source, self.noise.failed, engines_of(self))

    def add_status_led(self) -> Signal:
        """Returns whether the LED is to be lit."""
        self.status_led = led = StatusLed()
        engines = engines_of(self)
        busy = (each.status.fields.busy for each in (*engines, self.serial))
        self.comb += [led.busy.eq(reduce(or_, busy)), led.noise_failed.eq(engines[0].noise_failed)]
        return led.lit

    def write_headers(self, folder: Path) -> None:
        """Finalizes the SoC, and describes it for the firmware."""
        self.finalize()
        write_headers(self, folder)
        if isinstance(sdram := getattr(self, "sdram", None), Ddr3):
            (folder / "generated" / PHY_HEADER).write_text(sdram.header())

    def _register_fetches(self) -> None:
        """Puts a register between the ROM and the CPU, which lie far apart on a full chip."""
        cpu: Any = self.cpu.ibus
        [name] = (name for name, master in self.bus.masters.items() if master is cpu)
        self.bus.masters[name] = bus = wishbone.Interface.like(cpu)
        self.comb += [
            cpu.connect(bus, omit={"cyc", "stb", "ack", "dat_r"}),
            bus.cyc.eq(cpu.cyc & ~cpu.ack),
            bus.stb.eq(cpu.stb & ~cpu.ack),
        ]
        self.sync += [cpu.ack.eq(bus.ack), If(bus.ack, cpu.dat_r.eq(bus.dat_r))]
