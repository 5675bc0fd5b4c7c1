"""The engine's PLL, which is set only after routing has shown what the engine can meet.

Its oscillator runs at a whole multiple of 12.5 MHz, and at ten or five times the engine's clock.
Those are two dividers, which have no bearing on the placement or on any route.
"""

import re
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga.boards import ENGINE_CLOCKS

REFERENCE_HZ = 12_500_000
"""What the PLL's input divider must make of the board's oscillator."""
ROUTED_AT = ENGINE_CLOCKS[0]
"""The clock in the sources that are routed. nextpnr tries as hard for any, and by this one the
engine's is told from the others in its report."""
MARGIN = 0.03
"""The share of nextpnr's highest clock that is left for the PLL's jitter."""

_MOST_VCO_HZ = 800_000_000
_TILE = re.compile(r"(?ms)^\.tile.*?(?=^\.|\Z)")


def output_divider(hz: int) -> int:
    """It keeps the PLL's oscillator between 400 and 800 MHz."""
    return 10 if 10 * hz <= _MOST_VCO_HZ else 5


def feedback_divider(hz: int) -> int:
    return hz * output_divider(hz) // REFERENCE_HZ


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
    """Rewrites the dividers in nextpnr's `config`, of the one PLL that is set for `ROUTED_AT`."""
    text, routed = config.read_text(), _settings(ROUTED_AT)
    plls = [tile for tile in _TILE.findall(text) if all(line in tile for line in routed)]
    if len(plls) != 1:
        raise BuildError(
            f"this nextpnr has written the engine's PLL in an unknown form in {config}"
        )
    tuned = plls[0]
    for old, new in zip(routed, _settings(hz), strict=True):
        tuned = tuned.replace(old, new)
    config.write_text(text.replace(plls[0], tuned))


def _settings(hz: int) -> list[str]:
    """The lines hold each divider less one. A phase of that same number means no shift."""
    dividers = {"CLKOP": output_divider(hz), "CLKOS": feedback_divider(hz)}
    return [
        f"word: {output}_{setting} {divider - 1:07b}\n"
        for output, divider in dividers.items()
        for setting in ("DIV", "CPHASE")
    ]
