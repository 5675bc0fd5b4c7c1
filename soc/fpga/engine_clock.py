"""The engine's clock, which is set only after routing has shown what the engine can meet.

It is set by a PLL's dividers, which have no bearing on the placement or on any route.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import isclose
from pathlib import Path

from litepqc.cores.errors import BuildError

MARGIN = 0.03
"""The share of nextpnr's highest clock that is left for the PLL's jitter."""

_LOWEST_HZ, _HIGHEST_HZ = 40_000_000, 125_000_000
_MOST_VCO_HZ, _LEAST_REFERENCE_HZ = 800_000_000, 12_000_000
_DIVIDERS = range(1, 128 + 1)
_OUTPUTS = ("CLKOP", "CLKOS", "CLKOS2", "CLKOS3")
_TILE = re.compile(r"(?ms)^\.tile.*?(?=^\.|\Z)")


@dataclass(frozen=True)
class Tuning:
    """The clocks that a PLL can give the engine."""

    dividers: dict[int, dict[int, int]]
    """For each clock, from the lowest: the divider of each output that has to be set."""
    routed_at: int
    """The clock in the sources that are routed. nextpnr tries as hard for any, and by this one the
    engine's is told from the others in its report."""

    def apart_from(self, others: Iterable[float]) -> "Tuning":
        """It is routed at none of these clocks, which a PLL may miss by a hundredth."""
        near = {hz for other in others for hz in self.dividers if isclose(hz, other, rel_tol=0.02)}
        return replace(self, routed_at=min(self.dividers.keys() - near, default=self.routed_at))

    def at_most(self, hz: float) -> int:
        """The highest clock that is not above `hz`, to the kHz, or else the lowest."""
        lower = (each for each in self.dividers if each < hz + 1000)
        return max(lower, default=min(self.dividers))

    def choose(self, mhz: float, wanted: int | None) -> int:
        """The highest clock for an engine that is routed for `mhz`, or `wanted` if that is met."""
        highest = (1 - MARGIN) * mhz * 1e6
        met = [hz for hz in self.dividers if hz <= highest]
        if not met or wanted not in (None, *met):
            advice = f". It meets --clock {met[-1] / 1e6:g}" if met else ""
            raise BuildError(
                f"the engine misses timing: it reaches {mhz:.2f} MHz, and needs {MARGIN:.0%} more "
                f"than {(wanted or min(self.dividers)) / 1e6:g}{advice}"
            )
        return wanted or met[-1]

    def set_clock(self, config: Path, hz: int) -> None:
        """Rewrites the dividers in nextpnr's `config`, of the one PLL that gives `routed_at`."""
        text, routed = config.read_text(), self._settings(self.routed_at)
        plls = [tile for tile in _TILE.findall(text) if all(line in tile for line in routed)]
        if len(plls) != 1:
            raise BuildError(
                f"this nextpnr has written the engine's PLL in an unknown form in {config}"
            )
        tuned = plls[0]
        for old, new in zip(routed, self._settings(hz), strict=True):
            tuned = tuned.replace(old, new)
        config.write_text(text.replace(plls[0], tuned))

    def _settings(self, hz: int) -> list[str]:
        """The lines hold each divider less one. A phase of that same number means no shift."""
        return [
            f"word: {_OUTPUTS[output]}_{setting} {divider - 1:07b}\n"
            for output, divider in self.dividers[hz].items()
            for setting in ("DIV", "CPHASE")
        ]


def input_divider(oscillator_hz: float) -> int:
    """It makes the PLL's reference, which should be low, since the clock moves in tenths of it."""
    return max(1, int(oscillator_hz // _LEAST_REFERENCE_HZ))


def of_own_pll(oscillator_hz: float) -> Tuning:
    """The PLL runs at a multiple of its reference, which its second output feeds back.

    The first output divides that by ten or by five, which keeps it between 400 and 800 MHz.
    """
    reference = oscillator_hz / input_divider(oscillator_hz)
    rates = [(n * reference, n) for n in _DIVIDERS if n * reference <= _MOST_VCO_HZ]
    slow = {round(vco / 10): {0: 10, 1: n} for vco, n in rates}
    fast = {round(vco / 5): {0: 5, 1: n} for vco, n in rates if vco > _MOST_VCO_HZ / 2}
    return _within_limits(slow | fast)


def of_spare_output(vco_hz: float, output: int) -> Tuning:
    """The PLL runs at `vco_hz` for the sake of other clocks, so the steps are coarse."""
    return _within_limits({round(vco_hz / n): {output: n} for n in _DIVIDERS})


def _within_limits(dividers: dict[int, dict[int, int]]) -> Tuning:
    clocks = sorted(hz for hz in dividers if _LOWEST_HZ <= hz <= _HIGHEST_HZ)
    return Tuning({hz: dividers[hz] for hz in clocks}, clocks[0])


OF_BOARDS = of_own_pll(25e6)
"""The ECPIX-5's oscillator of 100 MHz gives the same."""
