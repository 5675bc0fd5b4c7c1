"""The firmware's share of a small board, whose block RAMs the engine fills."""

import pytest

from litepqc.cores.build import Build
from litepqc.cores.schemes import SCHEMES
from litepqc.soc.sim.simulator import Simulator
from litepqc.soc.toolchain.cache import silent
from litepqc.soc.toolchain.firmware import build_firmware

BLOCK_RAMS, BLOCK_RAM_BYTES = 9, 2048


@pytest.mark.parametrize(
    ("scheme", "name"),
    [
        ("mceliece", "mceliece348864"),
        ("mceliece", "mceliece8192128"),
        ("frodo", "FrodoKEM-640-SHAKE"),
        ("xmss", "XMSS-SHA2_10_256"),
        ("mlkem", "ML-KEM-1024"),
        pytest.param("qtesla", "qTESLA-p-I", marks=pytest.mark.slow),
    ],
)
def test_the_rom_takes_no_more_block_rams_than_the_fit_allows_for(scheme, name):
    params, small = SCHEMES[scheme].sets[name], SCHEMES[scheme].profiles["small"]
    headers = Simulator([Build(params, small)], "colorlight-i9").sources()
    image = build_firmware(headers, silent) / "firmware.bin"
    assert image.stat().st_size <= BLOCK_RAMS * BLOCK_RAM_BYTES
