"""A C++ program of this folder, behind a pipe."""

import subprocess
from functools import cache
from pathlib import Path

from litepqc.soc.sim import verilator
from litepqc.soc.toolchain.cache import silent, stored

_HERE = Path(__file__).parent


@cache
def _program(main, verilated):
    header = (_HERE / "sdram.h").read_text()  # Pasted in, so that it is in the build cache's key.
    source = stored(main, (_HERE / main).read_text().replace('#include "sdram.h"', header))
    return verilator.toolchain(silent).program(source, verilated, silent)


class Model:
    """The program of the C++ file `main`, which has the SDRAM in it. Use it in a `with`."""

    def __init__(self, main, arguments, verilated=()):
        command = [_program(main, verilated), *map(str, arguments)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(command, text=True, **pipes)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._process.communicate()

    def ask(self, *words):
        print(*words, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, "the model has stopped"
        return answer.strip()

    def broken_rules(self):
        """The SDRAM's rules that have been broken, each with its first time in nanoseconds."""
        entries = (entry.split("=") for entry in self.ask("broken").split(";") if entry)
        return {rule: int(time) for rule, time in entries}
