"""The PLL that gives an ECP5's engines their clock."""

from typing import NamedTuple

from litex.soc.cores.clock import ECP5PLL
from migen import ClockDomain, Signal

from litepqc.soc.fpga import engine_clock


class _FeedbackOutput(NamedTuple):
    """LiteX 2024.12 unpacks a PLL's output, and later versions read its fields by these names."""

    clk: Signal
    freq: float = 0
    phase: float = 0
    margin: float = 0
    uses_dpa: bool = False


class EnginePll(ECP5PLL):
    """With the dividers that `engine_clock` expects, and its second output as the feedback."""

    def __init__(
        self, oscillator: Signal, oscillator_hz: float, domain: ClockDomain, hz: int
    ) -> None:
        super().__init__()
        self._hz, self._input_divider = hz, round(oscillator_hz / engine_clock.REFERENCE_HZ)
        self.register_clkin(oscillator, oscillator_hz)
        self.create_clkout(domain, hz)
        self.clkouts[1] = _FeedbackOutput(Signal())

    @classmethod
    def beside(cls, pll: ECP5PLL, domain: ClockDomain, hz: int) -> "EnginePll":
        """One with the oscillator and the reset of `pll`."""
        engine_pll = cls(pll.clkin, pll.clkin_freq or 0, domain, hz)
        engine_pll.comb += engine_pll.reset.eq(pll.reset)
        return engine_pll

    def compute_config(self) -> dict[str, int]:
        return {
            "clki_div": self._input_divider,
            "clko0_div": engine_clock.output_divider(self._hz),
            "clko1_div": engine_clock.feedback_divider(self._hz),
            "clkfb": 1,
            "clkfb_div": 1,
        }
