"""The PLL, or the output of one, that gives an ECP5's engines their clock."""

from typing import Any, NamedTuple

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
        self._input_divider = engine_clock.input_divider(oscillator_hz)
        self._dividers = engine_clock.of_own_pll(oscillator_hz).dividers[hz]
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
        outputs = {f"clko{output}_div": divider for output, divider in self._dividers.items()}
        return {"clki_div": self._input_divider, "clkfb": 1, "clkfb_div": 1, **outputs}


class SpareOutput:
    """An output that a PLL has left over. Its other clocks stay exactly as they would have been."""

    def __init__(self, pll: Any, config: dict[str, Any]) -> None:  # noqa: ANN401
        self._pll, self._config, self._output = pll, config, len(pll.clkouts)
        feedback = config["clkfb_div"] * config[f"clko{config['clkfb']}_div"]
        vco_hz = pll.clkin_freq / config["clki_div"] * feedback
        self.tuning = engine_clock.of_spare_output(vco_hz, self._output)

    @classmethod
    def of(cls, pll: Any) -> "SpareOutput | None":  # noqa: ANN401
        """Settles the dividers of `pll`, since only then is it known whether feedback takes one."""
        config = pll.compute_config()
        pll.compute_config = lambda: config
        return cls(pll, config) if len(pll.clkouts) < pll.nclkouts_max else None

    def drive(self, domain: ClockDomain, hz: int) -> None:
        self._pll.nclkouts = self._output
        self._pll.create_clkout(domain, hz, uses_dpa=False)
        self._config[f"clko{self._output}_div"] = self.tuning.dividers[hz][self._output]
