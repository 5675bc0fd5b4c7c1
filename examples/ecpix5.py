"""The engine in LiteX's ECPIX-5 target, whose memory is DDR3: `python examples/ecpix5.py`."""

import sys

from litex.soc.integration.builder import Builder
from litex_boards.targets.lambdaconcept_ecpix5 import BaseSoC

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.soc.schemes.mceliece.peripheral import add_mceliece
from litepqc.soc.toolchain.bios import provide_tools

provide_tools()
soc = BaseSoC(sys_clk_freq=50e6, integrated_rom_size=0x10000)
add_mceliece(soc, PARAMETER_SETS["mceliece348864f"], SMALL, noise=True)
Builder(soc, "build/ecpix5").build(run="--build" in sys.argv, ignoreloops=True)
