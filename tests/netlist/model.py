"""A C++ program of this folder, behind a pipe."""

from functools import cache
from pathlib import Path

from litepqc.soc.sim import verilator
from litepqc.soc.toolchain.cache import silent
from tests.pipes import Piped

_HERE = Path(__file__).parent


@cache
def _program(main, verilated):
    chain = verilator.toolchain(silent)
    return chain.program(_HERE / main, verilated, silent, headers=[_HERE / "sdram.h"])


class Model(Piped):
    """The program of the C++ file `main`, which has the SDRAM in it."""

    def __init__(self, main, arguments, verilated=()):
        super().__init__([_program(main, verilated), *map(str, arguments)])

    def broken_rules(self):
        """The SDRAM's rules that have been broken, each with its first time in nanoseconds."""
        entries = (entry.split("=") for entry in self.ask("broken").split(";") if entry)
        return {rule: int(time) for rule, time in entries}
