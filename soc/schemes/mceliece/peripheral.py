"""Adds the McEliece engine to a LiteX SoC."""

import logging

from litex.soc.integration.soc import SoC, SoCRegion

from litepqc.cores.mceliece.contract import contract_of
from litepqc.cores.mceliece.interface import KEM, MemoryMap, Operation, Status, form_flags
from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.fpga.routed import routed_builds
from litepqc.soc.peripherals import accelerator
from litepqc.soc.peripherals.accelerator import FormFlag
from litepqc.soc.peripherals.memory import MemoryPort, Ram, SdramWindow
from litepqc.soc.peripherals.noise import RingOscillators, TestedNoise, sample_cycles
from litepqc.soc.schemes.mceliece.engine_source import (
    MODULE,
    engine_verilog,
    memory_map,
    refusals,
    scratch_bytes,
)
from litepqc.soc.schemes.mceliece.self_test import DIGESTS
from litepqc.soc.toolchain.litex_versions import allow_commas_in_constants

LOGGER = logging.getLogger("litepqc")

_FORMS = (
    FormFlag("semi_systematic", "Make the key of an `f` set.", "An `f` set."),
    FormFlag("confirm", "Use the ciphertext of a `pc` set.", "A `pc` set."),
)


class Accelerator(accelerator.Accelerator):
    """The registers of a McEliece engine with this `memory`."""

    def __init__(self, memory: MemoryMap, port: MemoryPort, *, enabled: bool) -> None:
        self.memory_map = memory
        contract = refusals(memory.profile, lambda: contract_of(memory))
        super().__init__(contract, _FORMS, port, enabled=enabled)

    def set_strap(self, params: ParameterSet) -> None:
        self.strap.fields.semi_systematic.reset = params.semi_systematic
        self.strap.fields.confirm.reset = params.confirm


def add_mceliece(
    soc: SoC,
    params: ParameterSet,
    profile: Profile,
    *,
    operations: tuple[Operation, ...] = KEM,
    sdram_base: int | None = None,
    clock_domain: str = "sys",
    clock_hz: float | None = None,
    noise: bool = False,
    instantiate: bool = True,
) -> Accelerator:
    """Adds the peripheral `mceliece`, its interrupt, its constants and the region `buffers`.

    If the SoC has LiteDRAM as `sdram`, the engine's memory begins at byte `sdram_base` of it. By
    default that is the end of `main_ram`, which is halved if it leaves no room. Without SDRAM it is
    a RAM of over 2 MiB, which suits simulation. With `noise` it gets tested ring oscillators. For
    another source, drive `noise` and `noise_failed` of the result.

    The engine runs in the SoC's `clock_domain`, which need not be related to `sys`. If it is
    another, its `clock_hz` serves only for a warning.

    Without `instantiate`, the caller connects an engine to `Accelerator.engine`.
    """
    rings = RingOscillators(soc.platform.device) if noise else None  # It may refuse the chip.
    sdram = getattr(soc, "sdram", None)
    width = sdram and sdram.crossbar.controller.data_width
    memory = memory_map(params.code, profile, width, operations)
    size, shared = memory.total_bytes, memory.buffer_bytes
    if sdram:
        store = SdramWindow(sdram.crossbar, _place(soc, memory, sdram_base), size, shared)
    else:
        store = Ram(size, shared, profile.port_width)
    soc.mceliece_memory = store
    # Without a CPU, LiteX would choose address 0, where it later puts the registers.
    origin = 0x8000_0000 if soc.mem_map.get("csr") == 0 else None
    soc.bus.add_slave("buffers", store.bus, SoCRegion(origin, shared, cached=False))

    soc.mceliece = added = Accelerator(memory, store.port, enabled=not sdram)
    added.set_strap(params)
    if clock_domain != "sys":
        added.move_engine(clock_domain, int(soc.sys_clk_freq))
    _check_clock(soc.sys_clk_freq if clock_domain == "sys" else clock_hz)
    if rings:
        _add_rings(soc, rings, added)
    if soc.irq.enabled:
        soc.irq.add("mceliece", use_loc_if_exists=True)
    allow_commas_in_constants()
    for name, value in _constants(params, memory).items():
        soc.add_constant(f"MCELIECE_{name}", value)
    if instantiate:
        soc.platform.add_source(str(engine_verilog(memory)))
        added.specials += added.engine.instance(MODULE, clock_domain)
    return added


def _check_clock(hz: float | None) -> None:
    highest = max(build.mhz for build in routed_builds())
    if hz and hz > highest * 1e6:
        LOGGER.warning(
            f"The engine's clock is {hz / 1e6:g} MHz, and the highest that it has been seen to "
            f"meet is {highest:g}, on an ECP5. Check the timing report."
        )


def _add_rings(soc: SoC, rings: RingOscillators, added: Accelerator) -> None:
    soc.rings = rings
    soc.noise = TestedNoise(soc.platform, rings.bit, sample_cycles(soc.sys_clk_freq))
    soc.comb += [soc.noise.source.connect(added.noise), added.noise_failed.eq(soc.noise.failed)]


def _place(soc: SoC, memory: MemoryMap, base: int | None) -> int:
    """Checks `base`, or chooses one."""
    crossbar, main_ram = soc.sdram.crossbar, soc.bus.regions.get("main_ram")
    capacity = memory.word_bytes << (crossbar.rca_bits + crossbar.bank_bits - crossbar.rank_bits)
    if base is None and main_ram and main_ram.size_pow2 >= capacity >= 2 * memory.total_bytes:
        main_ram.size = main_ram.size_pow2 = capacity // 2
        half = f"{capacity / 2**21:g} MiB"
        LOGGER.info(f"main_ram is halved to {half}, and the engine has the SDRAM's other half.")
    lowest = main_ram.size_pow2 if main_ram else 0
    base = lowest if base is None else base
    if base < lowest:
        raise ValueError(f"main_ram covers {lowest:#x} bytes, so sdram_base cannot be {base:#x}")
    if base % memory.word_bytes or base + memory.total_bytes > capacity:
        raise ValueError(
            f"the engine's {memory.total_bytes:#x} bytes at {base:#x} are not whole words "
            f"within an SDRAM of {capacity:#x} bytes"
        )
    return base


def _constants(params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
    name, code = params.code_name, memory.code
    return {
        "NAME": name,
        "SET": params.name,
        "SET_FLAGS": form_flags(params),
        "CIPHERTEXT_BYTES": params.ciphertext_bytes,
        "SCRATCH_BYTES": scratch_bytes(code),
        **{f"HAS_{each.name}": int(each in memory.operations) for each in KEM},
        "PROFILE": memory.profile.name,
        "CODE_LENGTH": code.n,
        "ERRORS": code.t,
        "ROWS": code.mt,
        "ROW_BYTES": code.row_bytes,
        "ROW_STRIDE": memory.row_stride,
        "SYNDROME_BYTES": code.syndrome_bytes,
        "SECRET_KEY_BYTES": code.secret_key_bytes,
        "DRAW_BYTES": code.draw_bytes,
        "HAS_CONFIRM": int(f"{name}pc" in PARAMETER_SETS or name not in CODES),
        **({"SELF_TEST_DIGEST": DIGESTS[code]} if code in DIGESTS else {}),
        **{f"OP_{operation.name}": operation.value for operation in Operation},
        **{f"STATUS_{status.name}": status.value for status in Status},
    }
