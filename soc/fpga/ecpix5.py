"""The ECPIX-5, with the clocks and the PHY of its target in litex-boards."""

from importlib import import_module
from typing import Any

from litedram.phy import ECP5DDRPHY
from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex_boards.platforms import lambdaconcept_ecpix5
from migen import Cat, ClockDomain, Signal

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga.boards import Board
from litepqc.soc.fpga.ecp5 import ADVICE
from litepqc.soc.fpga.engine_pll import EnginePll
from litepqc.soc.own_soc import ENGINE_DOMAIN

_LEDS = 4


def ecpix5(board: Board, lit: Signal, engine_hz: int) -> tuple[GenericPlatform, LiteXModule]:
    """The platform, and its clocks. The first LED is green while `lit`, and the others are dark."""
    try:
        target: Any = import_module("litex_boards.targets.lambdaconcept_ecpix5")
    except ModuleNotFoundError as error:
        raise BuildError(f"{board.name} needs the Python package {error.name}: {ADVICE}") from None

    platform: Any = lambdaconcept_ecpix5.Platform(device=board.fpga.split("-")[1])
    clocks: Any = target._CRG(platform, board.system_hz)
    clocks.cd_engine = ClockDomain(ENGINE_DOMAIN)
    clocks.engine_pll = EnginePll.beside(clocks.pll, clocks.cd_engine, engine_hz)
    leds = [platform.request("rgb_led", k) for k in range(_LEDS)]
    colours = Cat(Cat(led.g, led.r, led.b) for led in leds)
    clocks.comb += colours.eq(Cat(~lit, *[1] * (len(colours) - 1)))
    return platform, clocks


def ddr3_phy(platform: GenericPlatform, clocks: Any, board: Board) -> ECP5DDRPHY:  # noqa: ANN401
    """It stops and resets the system's clock once, to align that with the chip's."""
    phy: Any = ECP5DDRPHY(platform.request("ddram"), sys_clk_freq=board.system_hz)
    clocks.comb += [clocks.stop.eq(phy.init.stop), clocks.reset.eq(phy.init.reset)]
    return phy
