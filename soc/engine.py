"""Adds any scheme's engine to a LiteX SoC."""

import logging
from collections.abc import Callable
from typing import Any

from litex.soc.integration.soc import SoC, SoCRegion

from litepqc.cores.build import Build
from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import Window
from litepqc.cores.scheme import AnyMemory, Operations, Profile, Scheme, Set
from litepqc.cores.schemes import SCHEMES
from litepqc.soc.constants import constants_of
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga.routed import highest_mhz
from litepqc.soc.peripherals.accelerator import Accelerator
from litepqc.soc.peripherals.memory import Ram, SdramWindow
from litepqc.soc.peripherals.noise import RingOscillators, TestedNoise, sample_cycles, share_noise
from litepqc.soc.toolchain.litex_versions import allow_commas_in_constants

LOGGER = logging.getLogger("litepqc")


def engines_of(soc: object) -> list[Accelerator]:
    return [getattr(soc, name) for name in SCHEMES if hasattr(soc, name)]


def memory_of(soc: object, engine: Accelerator) -> Ram | SdramWindow:
    return getattr(soc, f"{engine.scheme.name}_memory")


def add_engine(
    soc: SoC,
    build: Build,
    *,
    sdram_base: int | None = None,
    clock_domain: str = "sys",
    clock_hz: float | None = None,
    noise: bool = False,
    instantiate: bool = True,
) -> Accelerator:
    """Adds the scheme's peripheral, its interrupt, its constants and its region of buffers.

    If the SoC has LiteDRAM as `sdram`, the engine's memory begins at byte `sdram_base` of it. By
    default it follows any other engine's, or else `main_ram`, which is halved if it fills the
    SDRAM. Without SDRAM the memory is a RAM, which suits simulation.

    With `noise` the engine gets tested ring oscillators, which all engines share. For another
    source, drive `noise` and `noise_failed` of the result.

    The engine runs in the SoC's `clock_domain`, which need not be related to `sys`. If it is
    another, its `clock_hz` serves only for a warning.

    Without `instantiate`, the caller connects an engine to `Accelerator.engine`.
    """
    scheme, others = build.scheme, engines_of(soc)
    if hasattr(soc, scheme.name):
        raise ValueError(f"the SoC has an engine for {scheme.title} already")
    if noise and not any(other.takes_rings for other in others):
        soc.rings = RingOscillators(soc.platform.device)  # It may refuse the chip.
        soc.noise = TestedNoise(soc.platform, soc.rings.bit, sample_cycles(soc.sys_clk_freq))
    sdram = getattr(soc, "sdram", None)
    memory = build.memory(sdram and sdram.crossbar.controller.data_width)
    window = memory.window
    size, shared = window.total_bytes, window.buffer_bytes
    if sdram:
        store = SdramWindow(sdram.crossbar, _place(soc, window, sdram_base), size, shared)
    else:
        store = Ram(size, shared, window.width)
    setattr(soc, f"{scheme.name}_memory", store)
    # Without a CPU, LiteX would choose address 0, where it later puts the registers.
    origin = 0x8000_0000 + len(others) * 0x1000_0000 if soc.mem_map.get("csr") == 0 else None
    soc.bus.add_slave(scheme.region, store.bus, SoCRegion(origin, shared, cached=False))

    added = Accelerator(memory, store.port, enabled=not sdram)
    setattr(soc, scheme.name, added)
    added.set_strap(build.params)
    if clock_domain != "sys":
        added.move_engine(clock_domain, int(soc.sys_clk_freq))
    _check_clock(soc.sys_clk_freq if clock_domain == "sys" else clock_hz, memory)
    if noise:  # These connections take the place of those that an earlier call has made.
        added.takes_rings = True
        takers = [engine for engine in engines_of(soc) if engine.takes_rings]
        tested: Any = soc.noise
        share_noise(soc, tested.source, tested.failed, takers)
    if soc.irq.enabled:
        soc.irq.add(scheme.name, use_loc_if_exists=True)
    allow_commas_in_constants()
    for name, value in constants_of(build, memory).items():
        soc.add_constant(f"{scheme.name.upper()}_{name}", value)
    if instantiate:
        soc.platform.add_source(str(engine_verilog(memory)))
        added.specials += added.engine.instance(scheme.module, clock_domain)
    return added


def adder(scheme: Scheme[Set, Profile, Any]) -> Callable[..., Accelerator]:
    """`add_engine` for one scheme, with the fields of the `Build` as arguments."""

    def add(
        soc: SoC,
        params: Set,
        profile: Profile,
        *,
        operations: Operations | None = None,
        **options: Any,  # noqa: ANN401 - those of add_engine
    ) -> Accelerator:
        return add_engine(soc, Build(params, profile, operations), **options)

    add.__name__, add.__doc__ = f"add_{scheme.name}", add_engine.__doc__
    return add


def _check_clock(hz: float | None, memory: AnyMemory) -> None:
    highest = highest_mhz(memory)
    if hz and hz > highest * 1e6:
        LOGGER.warning(
            f"The engine's clock is {hz / 1e6:g} MHz, and the highest that one of about its "
            f"size has met on an ECP5 of the slowest grade is {highest:g}. Check the timing report."
        )


def _place(soc: SoC, window: Window, base: int | None) -> int:
    """Checks `base`, or chooses one."""
    crossbar, main_ram = soc.sdram.crossbar, soc.bus.regions.get("main_ram")
    capacity = window.word_bytes << (crossbar.rca_bits + crossbar.bank_bits - crossbar.rank_bits)
    if base is None and main_ram and main_ram.size_pow2 >= capacity >= 2 * window.total_bytes:
        main_ram.size = main_ram.size_pow2 = capacity // 2
        half = f"{capacity / 2**21:g} MiB"
        LOGGER.info(f"main_ram is halved to {half}, and the engine has the SDRAM's other half.")
    lowest = main_ram.size_pow2 if main_ram else 0
    others: list[Any] = [memory_of(soc, engine) for engine in engines_of(soc)]
    if base is None:
        ends = (ceil_div(other.span.stop, window.buffer_bytes) for other in others)
        base = max([lowest, *(end * window.buffer_bytes for end in ends)])
    if base < lowest:
        raise ValueError(f"main_ram covers {lowest:#x} bytes, so sdram_base cannot be {base:#x}")
    here = f"the engine's {window.total_bytes:#x} bytes at {base:#x}"
    if base % window.word_bytes or base + window.total_bytes > capacity:
        raise ValueError(f"{here} are not whole words within an SDRAM of {capacity:#x} bytes")
    for other in others:
        if base < other.span.stop and other.span.start < base + window.total_bytes:
            raise ValueError(f"{here} overlap the other engine's, at {other.span.start:#x}")
    return base
