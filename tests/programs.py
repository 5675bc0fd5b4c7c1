"""Programs that only some tests need: from the PATH, or else from conda-forge."""

import shutil
from functools import cache
from pathlib import Path

from litepqc.soc.sim.verilator import toolchain
from litepqc.soc.toolchain import conda, tools
from litepqc.soc.toolchain.cache import cached, silent


@cache
def folder_of(program, package):
    if found := shutil.which(program):
        return Path(found).parent
    need = f"{program} is not on the PATH"
    return cached("tools", [package], lambda prefix: conda.install(prefix, [package], need)) / "bin"


def yosys(script, folder):
    """A native one, since YoWASP's lacks ABC."""
    return tools.run(
        "yosys", [folder_of("yosys-abc", "yosys") / "yosys", "-q", "-p", script], folder
    )


def abc(script, folder):
    return tools.run("ABC", [folder_of("yosys-abc", "yosys") / "yosys-abc", "-c", script], folder)


def icarus(sources, folder, generation="2005"):
    """What the simulation prints. If it ends in `$fatal`, that is in a `BuildError`."""
    programs = folder_of("iverilog", "iverilog")
    command = [programs / "iverilog", f"-g{generation}", "-o", "bench", *sources]
    said = tools.run("Icarus", command, folder)
    assert not said, said
    return tools.run("The testbench", [programs / "vvp", "bench"], folder)


def verilator(sources, top, folder):
    """The same under Verilator. A toy's run is short, so nothing is optimised."""
    found = toolchain(silent)
    make = f"CXX={found.compiler} LINK={found.compiler} OPT_FAST=-O0 OPT_GLOBAL=-O0"
    options = ["--binary", "-Wno-fatal", "--output-split", "0", "-MAKEFLAGS", make, "--top", top]
    tools.run("Verilator", [found.verilator, *options, *sources], folder, found.environment)
    return tools.run("The testbench", [folder / "obj_dir" / f"V{top}"], folder)
