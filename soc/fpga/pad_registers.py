"""Puts the output enable of an ECP5's registered tristates, such as the SDRAM's, in their pads.

LiteX 2024.12 makes it one flip-flop in the fabric for a whole bus. nextpnr does not time the way
from there to the pads, which can end after the SDRAM's clock edge.
"""

from typing import Any

from litex.build.generic_platform import GenericPlatform
from litex.build.io import SDRInput, SDROutput, SDRTristate
from migen import Module, Signal
from migen.fhdl.specials import Tristate


class _RegisteredPad(Module):
    def __init__(self, pad: SDRTristate) -> None:
        driven, off, sensed = (Signal(len(pad.o)) for _ in range(3))
        self.specials += [
            SDROutput(pad.o, driven, pad.clk),
            # A pad's enable is active low, and no inverter may come between it and its register.
            SDROutput(~pad.oe, off, pad.clk),
            Tristate(pad.io, driven, ~off, sensed),
            SDRInput(sensed, pad.i, pad.clk),
        ]

    @classmethod
    def lower(cls, pad: SDRTristate) -> Module:
        return cls(pad)


def use_pad_registers(platform: GenericPlatform) -> None:
    """Has no effect on other chips, or with a later LiteX that does the same itself."""
    if platform.device.upper().startswith("LFE5U"):
        tools: Any = platform.toolchain
        tools.special_overrides = {SDRTristate: _RegisteredPad, **tools.special_overrides}
