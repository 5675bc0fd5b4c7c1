"""Gives the engines in an ECP5's SoC a clock of their own."""

import re
from collections.abc import Iterator
from typing import Any

from litex.build.yosys_nextpnr_toolchain import YosysNextPNRToolchain
from litex.soc.cores.clock import ECP5PLL
from migen import ClockDomain

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga import engine_clock
from litepqc.soc.fpga.engine_clock import Tuning
from litepqc.soc.fpga.engine_pll import EnginePll, SpareOutput
from litepqc.soc.own_soc import ENGINE_DOMAIN
from litepqc.soc.targets.job import EngineClock, Job

_WITH_TWO_PLLS = re.compile(r"LFE5U\w*-(12|25)F", re.IGNORECASE)
"""The larger chips have four."""


def add_engine_clock(soc: Any, job: Job, notes: list[str]) -> EngineClock | None:  # noqa: ANN401
    """Adds `ENGINE_DOMAIN`, from a free PLL or else a PLL's free output. None if it cannot."""
    plls, domain = [*_plls(soc)], ClockDomain(ENGINE_DOMAIN)
    if not plls or not isinstance(soc.platform.toolchain, YosysNextPNRToolchain):
        return _without(job, "that needs an ECP5, LiteX's ECP5PLL and the open tools")
    others = [soc.sys_clk_freq, *(pll.clkin_freq for pll in plls)]
    others += [output[1] for pll in plls for output in pll.clkouts.values()]

    def clock(tuning: Tuning) -> EngineClock:
        tuning = tuning.apart_from(others)
        wanted = job.clock_hz and tuning.at_most(job.clock_hz)
        fixed = wanted or tuning.at_most(soc.sys_clk_freq)
        return EngineClock(tuning, wanted, fixed if job.generate_only else tuning.routed_at)

    if len(plls) < (2 if _WITH_TWO_PLLS.match(soc.platform.device) else 4):
        added = clock(engine_clock.of_own_pll(plls[0].clkin_freq))
        soc.submodules.engine_pll = EnginePll.beside(plls[0], domain, added.in_sources)
    elif spare := next(filter(None, map(SpareOutput.of, plls)), None):
        added = clock(spare.tuning)
        spare.drive(domain, added.in_sources)
        notes.append("Every PLL is in use, so the engine's clock has only coarse steps.")
    else:
        notes.append("Every output of every PLL is in use, so the engine has the system's clock.")
        return _without(job, "every output of every PLL is in use")
    soc.clock_domains += domain
    return added


def _without(job: Job, reason: str) -> None:
    if job.clock_hz:
        raise BuildError(
            f"--clock cannot be set, since {reason}. The engine has the system's clock, "
            "which is the target's --sys-clk-freq"
        )


def _plls(module: Any) -> Iterator[Any]:  # noqa: ANN401
    for _, part in module._submodules:
        yield from [part] if isinstance(part, ECP5PLL) else _plls(part)
