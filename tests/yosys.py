"""A native yosys with its ABC, which YoWASP's lacks: from the PATH, or else from conda-forge."""

import shutil
from functools import cache
from pathlib import Path

from litepqc.soc import conda, tools
from litepqc.soc.cache import cached


@cache
def _folder():
    if found := shutil.which("yosys-abc"):
        return Path(found).parent
    need = "yosys-abc is not on the PATH"
    return cached("tools", ["yosys"], lambda prefix: conda.install(prefix, ["yosys"], need)) / "bin"


def yosys(script, folder):
    return tools.run("yosys", [_folder() / "yosys", "-q", "-p", script], folder)


def abc(script, folder):
    return tools.run("ABC", [_folder() / "yosys-abc", "-c", script], folder)
