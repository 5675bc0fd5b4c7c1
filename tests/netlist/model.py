"""A C++ program of this folder, behind a pipe."""

from functools import cache
from pathlib import Path

from litepqc.soc.sim import verilator
from litepqc.soc.toolchain.cache import silent, stored
from tests.pipes import Piped

_HERE = Path(__file__).parent


@cache
def _program(main, verilated):
    header = (_HERE / "sdram.h").read_text()  # Pasted in, so that it is in the build cache's key.
    source = stored(main, (_HERE / main).read_text().replace('#include "sdram.h"', header))
    return verilator.toolchain(silent).program(source, verilated, silent)


class Model(Piped):
    """The program of the C++ file `main`, which has the SDRAM in it."""

    def __init__(self, main, arguments, verilated=()):
        super().__init__([_program(main, verilated), *map(str, arguments)])

    def broken_rules(self):
        """The SDRAM's rules that have been broken, each with its first time in nanoseconds."""
        entries = (entry.split("=") for entry in self.ask("broken").split(";") if entry)
        return {rule: int(time) for rule, time in entries}
