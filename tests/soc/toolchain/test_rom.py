"""The firmware's share of a small board, whose block RAMs the engine fills."""

import pytest

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.soc.sim.simulator import Simulator
from litepqc.soc.toolchain.cache import silent
from litepqc.soc.toolchain.firmware import build_firmware

BLOCK_RAMS, BLOCK_RAM_BYTES = 9, 2048


@pytest.mark.parametrize("name", ["mceliece348864", "mceliece8192128"])
def test_the_rom_takes_no_more_block_rams_than_the_fit_allows_for(name):
    headers = Simulator(PARAMETER_SETS[name], SMALL, "colorlight-i9").sources()
    image = build_firmware(headers, silent) / "firmware.bin"
    assert image.stat().st_size <= BLOCK_RAMS * BLOCK_RAM_BYTES
