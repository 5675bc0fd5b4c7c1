"""Runs examples/kem/main.c on a SoC of one's own in litex_sim: `python examples/simulate.py`."""

import subprocess
from pathlib import Path

from litex.build.sim.config import SimConfig
from litex.soc.integration.builder import Builder
from litex.soc.integration.common import get_mem_data
from litex.tools.litex_sim import SimSoC

from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.soc.schemes.mceliece.peripheral import add_mceliece
from litepqc.soc.toolchain.bios import provide_tools
from litepqc.soc.toolchain.firmware import DRIVER

FOLDER = "build/simulate"


def build(program: list[int]) -> None:
    """Runs the simulation too, if there is a program for it."""
    soc = SimSoC(
        uart_name="sim",
        integrated_rom_size=0x10000,
        integrated_main_ram_size=0x10000,
        integrated_main_ram_init=program,
    )
    soc.add_constant("ROM_BOOT_ADDRESS", soc.mem_map["main_ram"])
    engine = add_mceliece(soc, find_set("m=6,t=4,n=56f"), SMALL)
    # A counter stands in for noise, so anyone can predict the keys. On an FPGA, pass `noise=True`.
    soc.sync += engine.noise.data.eq(engine.noise.data + 1)
    soc.comb += [engine.noise.valid.eq(1), engine.noise_failed.eq(0)]

    config = SimConfig(default_clk="sys_clk")
    config.add_module("serial2console", "serial")
    Builder(soc, FOLDER).build(sim_config=config, run=bool(program), opt_level="O1")


provide_tools()
build([])  # The program needs the headers and the C library that this makes.
makefile = Path(__file__).parent / "kem" / "Makefile"
subprocess.run(["make", "-f", makefile, f"SOC={FOLDER}", f"DRIVER={DRIVER}"], check=True)
build(get_mem_data(f"{FOLDER}/kem.bin", endianness="little"))
