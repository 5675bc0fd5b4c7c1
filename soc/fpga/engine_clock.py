"""The engine's PLL, which is set only after routing has shown what the engine can meet.

Its oscillator runs at ten times the engine's clock, and at a whole multiple of 12.5 MHz. That
multiple is one divider, which has no bearing on the placement or on any route.
"""

import re
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga.boards import ENGINE_CLOCKS

INPUT_DIVIDER, OUTPUT_DIVIDER = 2, 10
ROUTED_AT = ENGINE_CLOCKS[0]
"""The clock in the sources that are routed. nextpnr tries as hard for any, and by this one the
engine's is told from the others in its report."""
MARGIN = 0.03
"""The share of nextpnr's highest clock that is left for the PLL's jitter."""

_TILE = re.compile(r"(?ms)^\.tile.*?(?=^\.|\Z)")


def feedback_divider(hz: int) -> int:
    return hz // ENGINE_CLOCKS.step


def choose(mhz: float, wanted: int | None) -> int:
    """The highest clock for an engine that is routed for `mhz`, or `wanted` if that is met."""
    highest = (1 - MARGIN) * mhz * 1e6
    met = [hz for hz in ENGINE_CLOCKS if hz <= highest]
    if not met or wanted not in (None, *met):
        advice = f". It meets --clock {met[-1] / 1e6:g}" if met else ""
        raise BuildError(
            f"the engine misses timing: it reaches {mhz:.2f} MHz, and needs {MARGIN:.0%} more "
            f"than {(wanted or ENGINE_CLOCKS[0]) / 1e6:g}{advice}"
        )
    return wanted or met[-1]


def set_clock(config: Path, hz: int) -> None:
    """Rewrites the feedback divider in nextpnr's `config`, which holds each divider less one."""
    text, ours = config.read_text(), f"word: CLKI_DIV {INPUT_DIVIDER - 1:07b}\n"
    plls = [tile for tile in _TILE.findall(text) if ours in tile]
    setting = rf"\1 {feedback_divider(hz) - 1:07b}"
    tuned, count = re.subn(r"(word: CLKOS_(?:DIV|CPHASE)) [01]{7}", setting, "".join(plls))
    if (len(plls), count) != (1, 2):
        raise BuildError(
            f"this nextpnr has written the engine's PLL in an unknown form in {config}"
        )
    config.write_text(text.replace(plls[0], tuned))
