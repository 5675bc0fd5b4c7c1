"""The SoC on an ECP5 board."""

import contextlib
import shutil
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from litedram.phy import GENSDRPHY, HalfRateGENSDRPHY
from liteeth.phy.ecp5rgmii import LiteEthPHYRGMII
from litex.build.generic_platform import GenericPlatform, IOStandard, Misc, Pins
from litex.build.io import DDROutput
from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex.soc.cores.uart import RS232PHY
from litex_boards.platforms import colorlight_i5, radiona_ulx3s
from migen import ClockDomain, ClockSignal, Module, Signal

from litepqc.cores.build import Build
from litepqc.soc.fpga.boards import CLOCK_HZ, SDRAM_RATES, Board
from litepqc.soc.fpga.ecpix5 import ddr3_phy, ecpix5
from litepqc.soc.fpga.engine_pll import EnginePll
from litepqc.soc.fpga.pad_registers import use_pad_registers
from litepqc.soc.network import add_network
from litepqc.soc.own_soc import ENGINE_DOMAIN, OwnSoc
from litepqc.soc.peripherals.ddr3 import Ddr3, ddr3_chip
from litepqc.soc.peripherals.noise import RingOscillators
from litepqc.soc.peripherals.sdram import Sdram, sdram_chip
from litepqc.soc.toolchain.cache import Announce
from litepqc.soc.toolchain.firmware import build_firmware

_OSCILLATOR_HZ = 25e6
_BLOCK_RAM_WORDS = 512
_PHYS = {"1:1": GENSDRPHY, "1:2": HalfRateGENSDRPHY}
_ESP32_PINS = [
    ("esp32_f1", 0, Pins("F1"), IOStandard("LVCMOS33")),
    ("esp32_l2", 0, Pins("L2"), IOStandard("LVCMOS33"), Misc("PULLMODE=UP")),
]
"""The ULX3S's ESP32 reloads the FPGA if its GPIO0 stays low. That is L2 up to board v3.0, and F1
from v3.1, so both are kept high. L2 is only pulled up, since the later ESP32 may drive it."""


class Clocks(LiteXModule):
    """The system's clock, the engine's, and that of an SDR chip.

    The last has the rate and the phase of the board's target in litex-boards. At single rate it is
    `sdram_phase` degrees behind the system's.
    """

    def __init__(
        self, platform: GenericPlatform, sdram_phase: int, sdram_rate: str, engine_hz: int
    ) -> None:
        self.cd_sys, self.cd_sdram = ClockDomain("sys"), ClockDomain("sdram")
        oscillator: Any = platform.request("clk25")
        sdram_hz = CLOCK_HZ * SDRAM_RATES[sdram_rate]
        self.pll = ECP5PLL()
        self.pll.register_clkin(oscillator, _OSCILLATOR_HZ)
        self.pll.create_clkout(self.cd_sys, CLOCK_HZ, margin=0)
        if sdram_hz != CLOCK_HZ:
            self.cd_sys2x, sdram_phase = ClockDomain("sys2x"), 180
            self.pll.create_clkout(self.cd_sys2x, sdram_hz, margin=0)
        self.pll.create_clkout(self.cd_sdram, sdram_hz, sdram_phase, margin=0, with_reset=False)
        self.specials += DDROutput(1, 0, platform.request("sdram_clock"), ClockSignal("sdram"))

        self.cd_engine = ClockDomain(ENGINE_DOMAIN)
        self.engine_pll = EnginePll(oscillator, _OSCILLATOR_HZ, self.cd_engine, engine_hz)
        self.comb += self.engine_pll.reset.eq(self.pll.reset)


def _ulx3s(board: Board, lit: Signal, engine_hz: int) -> tuple[GenericPlatform, Clocks]:
    platform: Any = radiona_ulx3s.Platform(device=board.fpga)
    platform.add_extension(_ESP32_PINS)
    platform.request("esp32_l2")  # An input that nothing reads, for its pull-up.
    clocks = Clocks(platform, 90, board.sdram_rate, engine_hz)
    clocks.comb += [
        clocks.pll.reset.eq(platform.request("rst")),
        platform.request("esp32_f1").eq(1),
        platform.request("user_led", 0).eq(lit),
    ]
    return platform, clocks


def _colorlight(board: Board, lit: Signal, engine_hz: int) -> tuple[GenericPlatform, Clocks]:
    model = board.name.removeprefix("colorlight-")
    platform: Any = colorlight_i5.Platform(model, revision={"i5": "7.0", "i9": "7.2"}[model])
    clocks = Clocks(platform, 180, board.sdram_rate, engine_hz)
    clocks.comb += [
        clocks.pll.reset.eq(~platform.request("cpu_reset_n")),
        platform.request("user_led_n").eq(~lit),
    ]
    return platform, clocks


def _sdr_phy(pads: Any, rate: str) -> Module:  # noqa: ANN401
    """It holds any byte masks low. Nothing uses them, and theirs would be its slowest path."""
    lines = {name: getattr(pads, name) for name, *_ in pads.layout}
    masks = lines.pop("dm", None)
    phy = _PHYS[rate](SimpleNamespace(**lines), CLOCK_HZ)
    if masks is not None:
        phy.comb += masks.eq(0)
    return phy


_FAMILIES = {"ulx3s": _ulx3s, "colorlight": _colorlight, "ecpix5": ecpix5}
_PHY_DELAYS: dict[str, Any] = {"colorlight": {"tx_delay": 0}, "ecpix5": {"rx_delay": 0}}
"""Those of the board's target in litex-boards. The other is LiteEth's 2 ns."""


class BoardTarget(OwnSoc):
    """`OwnSoc` on the pins of `board`."""

    def __init__(self, builds: Sequence[Build], board: Board, engine_hz: int) -> None:
        lit = Signal()
        family = _FAMILIES[board.name.partition("-")[0]]
        platform, clocks = family(board, lit, engine_hz)
        use_pad_registers(platform)
        serial_phy = RS232PHY(platform.request("serial"), board.system_hz, board.baudrate)
        if board.has_ddr3:
            sdram_phy = ddr3_phy(platform, clocks, board)
            sdram = Ddr3(sdram_phy, ddr3_chip(board.sdram, board.system_hz))
        else:
            sdram_phy = _sdr_phy(platform.request("sdram"), board.sdram_rate)
            sdram = Sdram(sdram_phy, sdram_chip(board.sdram, board.sdram_rate))
        super().__init__(platform, builds, board, serial_phy, sdram)
        self.crg, self.ddrphy = clocks, sdram_phy  # LiteX's code knows a PHY by this name.
        self.rings = RingOscillators()
        self.add_noise(self.rings.bit)
        self.comb += lit.eq(self.add_status_led())
        if board.ethernet:
            pads = platform.request("eth_clocks"), platform.request("eth")
            delays = _PHY_DELAYS[board.name.partition("-")[0]]
            self.ethphy = LiteEthPHYRGMII(*pads, with_inband_status=False, **delays)
            add_network(self, self.ethphy, board.ip)

    def write(self, folder: Path, top: str, progress: Announce) -> list[str]:
        """Writes `top`.lpf and the Verilog, firmware included. Returns the Verilog's file names."""
        self.write_headers(folder)
        firmware = build_firmware(folder, progress)
        words = [int(word, 16) for word in (firmware / "rom.init").read_text().split()]
        # In whole block RAMs, so that a small change to the firmware leaves the placement alone.
        self.init_rom("rom", words + [0] * (-len(words) % _BLOCK_RAM_WORDS))
        shutil.copy(firmware / "firmware.elf", folder)

        with contextlib.chdir(folder):  # LiteX changes folder, and stays there if it fails.
            self.platform.build(self, build_dir=".", build_name=top, run=False)
        for script in (f"{top}.ys", f"build_{top}.sh"):
            (folder / script).unlink()
        sources = [Path(path) for path, *_ in self.platform.sources]
        for source in sources:
            if source.name != f"{top}.v":
                shutil.copyfile(source, folder / source.name)
        return [source.name for source in sources]
