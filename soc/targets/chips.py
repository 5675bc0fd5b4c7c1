"""How much of an FPGA a LiteX SoC leaves for the engine."""

import re
from typing import Any

from litepqc.soc.fpga.boards import ECP5_25F, ECP5_45F, ECP5_85F, Chip

_LUT4_PER_LUT6 = 1.3  # Less than synthesis gives, so that a profile that is offered does fit.
_GOWIN_SHARE = 0.72  # A design takes more of its LUTs, and routes only in fewer of them.
_BLOCK_RAM_BYTES = 2048
_BIOS_BYTES = 28 * 1024
_CPU_DSPS = 4  # A VexRiscv that has caches has a multiplier too.
_OUR_BLOCK_RAMS = 14
"""The predictions include our own SoC, so only what a target has beyond that counts."""

_CHIPS = {
    r"LFE5U\w*-(12|25)F": ECP5_25F,
    r"LFE5U\w*-45F": ECP5_45F,
    r"LFE5U\w*-85F": ECP5_85F,
    r"GW1NR?-\w*9": (8_640 * _GOWIN_SHARE, 26, 20),
    r"GW2AR?-\w*18": (20_736 * _GOWIN_SHARE, 46, 48),
    r"iCE40": (7_680, 7, 0),
    r"xc7a15t": (10_400 * _LUT4_PER_LUT6, 50, 45),
    r"xc7(a25t|s25)": (14_600 * _LUT4_PER_LUT6, 90, 80),
    r"xc7a35t": (20_800 * _LUT4_PER_LUT6, 100, 90),
    r"xc7(a50t|s50)": (32_600 * _LUT4_PER_LUT6, 150, 120),
    r"xc7(a75t|s75|k70t)": (41_000 * _LUT4_PER_LUT6, 180, 140),
    r"xc7(a100t|s100)": (63_400 * _LUT4_PER_LUT6, 240, 160),
    r"xc7(a200t|k\d{3}t|v)": (101_400 * _LUT4_PER_LUT6, 650, 600),
}
"""LUTs of four inputs, block RAMs of 18 kbit and DSPs, or their like, in each kind's least chip."""


def chip_left_by(soc: Any, name: str) -> Chip | None:  # noqa: ANN401 - a SoC has what its target gave it
    """What `soc` leaves of its FPGA, or None if that is not known."""
    device = soc.platform.device
    sizes = [size for kind, size in _CHIPS.items() if re.match(kind, device, re.IGNORECASE)]
    if not sizes:
        return None
    [(luts, block_rams, dsps)], width = sizes, soc.sdram.crossbar.controller.data_width
    luts, block_rams = int(luts) - _extra_luts(soc), block_rams - _block_rams(soc) + _OUR_BLOCK_RAMS
    dsps = max(dsps - _CPU_DSPS, 0) if _has_caches(soc) else dsps
    return Chip(name, device, luts, max(block_rams, 0), dsps, sdram_width=width)


def _has_caches(soc: Any) -> bool:  # noqa: ANN401
    return not soc.cpu.variant.startswith(("minimal", "lite"))


def _extra_luts(soc: Any) -> int:  # noqa: ANN401
    single_rate = soc.sdram.controller.settings.phy.memtype == "SDR"
    return (2000 if _has_caches(soc) else 0) + (500 if single_rate else 2500)


def _block_rams(soc: Any) -> int:  # noqa: ANN401
    """Those of the BIOS, the SRAM, the CPU's caches, the noise and the SDRAM's cache."""
    cpu = 8 if _has_caches(soc) else 2
    cache, lanes = soc.constants.get("CONFIG_L2_SIZE", 0), soc.sdram.crossbar.controller.data_width
    cache = max(cache // _BLOCK_RAM_BYTES, lanes // 8) + 1 if cache >= _BLOCK_RAM_BYTES else 0
    return (_BIOS_BYTES + soc.integrated_sram_size) // _BLOCK_RAM_BYTES + cpu + 1 + cache
