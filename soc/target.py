"""The SoC that boards and the simulator share."""

import logging
from typing import Any

from litex.build.generic_platform import GenericPlatform
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from migen import If, Module, Signal

from litepqc.cores.mceliece.interface import Operation
from litepqc.cores.mceliece.params import ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.errors import BuildError
from litepqc.soc.fpga.boards import CLOCK_HZ, Board
from litepqc.soc.peripherals.noise import SAMPLE_CYCLES, TestedNoise
from litepqc.soc.peripherals.sdram import Sdram
from litepqc.soc.peripherals.serial_port import SerialPort
from litepqc.soc.peripherals.status_led import StatusLed
from litepqc.soc.schemes.mceliece.peripheral import Accelerator, add_mceliece

ROM_BYTES = 32 * 1024
"""The most that firmware may take. A bitstream keeps only what it does take."""
SRAM_BYTES = 4 * 1024
ENGINE_DOMAIN = "engine"


class Target(SoCCore):
    """A VexRiscv with ROM and SRAM, the serial port, and the engine.

    A board gets the smallest CPU. Without one, the CPU has an instruction cache, so that fewer
    cycles need simulating. Neither has a data cache, which DMA would pass by.

    On a board the engine is in the clock domain `ENGINE_DOMAIN`, which a subclass must drive.
    """

    mceliece: Accelerator

    def __init__(
        self,
        platform: GenericPlatform,
        params: ParameterSet,
        profile: Profile,
        board: Board | None,
        serial_phy: Module,
        sdram: Sdram | None,
        operations: tuple[Operation, ...],
        *,
        simulated: bool = False,
    ) -> None:
        logging.getLogger().addHandler(logging.NullHandler())  # Or LiteX would log to stderr.
        super().__init__(
            platform,
            CLOCK_HZ,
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
        self.serial = SerialPort(serial_phy, 2**17) if simulated else SerialPort(serial_phy)
        self.bus.add_master("serial", self.serial.bus)
        if board:
            self._register_fetches()
        if sdram:
            self.sdram = sdram
            self.add_constant("SDRAM_CAS_LATENCY", sdram.controller.settings.phy.cl)
            self.add_constant("SDRAM_BURST", sdram.controller.settings.phy.nphases)
        try:
            add_mceliece(
                self,
                params,
                profile,
                operations=operations,
                clock_domain=ENGINE_DOMAIN if board else "sys",
                instantiate=not simulated,
            )
        except ValueError as error:
            raise BuildError(f"{params.name} does not fit: {error}") from error
        self.add_constant("MCELIECE_BOARD", board.name if board else "simulator")

    def add_noise(self, bit: Signal) -> None:
        """Makes `bit`, once it is sampled and tested, the engine's noise."""
        self.noise = TestedNoise(self.platform, bit, SAMPLE_CYCLES)
        self.comb += [
            self.noise.source.connect(self.mceliece.noise),
            self.mceliece.noise_failed.eq(self.noise.failed),
        ]

    def add_status_led(self) -> Signal:
        """Returns whether the LED is to be lit."""
        self.status_led = led = StatusLed()
        self.comb += [
            led.busy.eq(self.mceliece.status.fields.busy | self.serial.status.fields.busy),
            led.noise_failed.eq(self.mceliece.noise_failed),
        ]
        return led.lit

    def _register_fetches(self) -> None:
        """On a full chip the ROM lies far from the CPU, which decodes a word as it comes."""
        cpu: Any = self.cpu.ibus
        [name] = (name for name, master in self.bus.masters.items() if master is cpu)
        self.bus.masters[name] = bus = wishbone.Interface.like(cpu)
        self.comb += [
            cpu.connect(bus, omit={"cyc", "stb", "ack", "dat_r"}),
            bus.cyc.eq(cpu.cyc & ~cpu.ack),
            bus.stb.eq(cpu.stb & ~cpu.ack),
        ]
        self.sync += [cpu.ack.eq(bus.ack), If(bus.ack, cpu.dat_r.eq(bus.dat_r))]
