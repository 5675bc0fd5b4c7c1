"""A Verilator model whose every register and RAM can be read and flipped, behind a pipe."""

import re
from pathlib import Path
from typing import NamedTuple

from litepqc.soc.sim import verilator
from litepqc.soc.sim.simulator import HEADERS
from litepqc.soc.toolchain.cache import silent, stored
from tests.pipes import Piped

HERE = Path(__file__).parent
_MARK = " /*verilator public_flat_rw*/"
_NAME = r"(\\\S+ |\w+)"
_DECLARATION = (
    r"(?m)^ *(?:\(\*.*\*\) *)?(?:output +)?(?:reg|wire) +(?:signed +)?(?:\[[^]]+\] +|`\w+ +)?"
    rf"{_NAME}(?: *\[[^]]+\])?"
)
_ASSIGNMENT = rf"(?m)(?:^\s*|\) +|else +){_NAME} *(?:\[.*?\] *)*<= "


class Variable(NamedTuple):
    name: str
    width: int
    words: int


def mark(verilog, names_in):
    """Marks, in each module, the variables that `names_in` finds in its text."""

    def in_module(module):
        names = set(names_in(module[0]))

        def declaration(found):
            wanted = found[1] in names
            names.discard(found[1])
            return found[0] + _MARK * wanted

        text = re.sub(_DECLARATION, declaration, module[0])
        assert not names, f"no declaration of {names}"
        return text

    return re.sub(r"(?ms)^module .*?^endmodule", in_module, verilog)


def mark_state(verilog):
    """Marks all that keeps a value from one cycle to the next."""
    return mark(verilog, lambda module: re.findall(_ASSIGNMENT, module))


def compile_rig(main, models, preface=""):
    """The program of the C++ file `main` in this folder, with `models` from `Toolchain.model`."""
    source, headers = stored(main, preface + (HERE / main).read_text()), [HERE / "rig.h", *HEADERS]
    return verilator.toolchain(silent).program(source, models, silent, headers=headers)


class Rig(Piped):
    def __init__(self, program, folder=None):
        super().__init__([program], folder)
        rows = (row.rsplit(" ", 2) for row in self.ask("variables").split("\t") if row)
        self.variables = [Variable(name, int(width), int(words)) for name, width, words in rows]

    def find(self, pattern):
        """The index of the one variable whose name ends in `pattern`."""
        [index] = [k for k, v in enumerate(self.variables) if re.search(f"{pattern}$", v.name)]
        return index

    def peek(self, pattern, word=0):
        return int(self.ask("peek", self.find(pattern), word))

    def flip(self, index, word=0, bit=0):
        self.ask("flip", index, word, bit)

    def dump(self, skipped=0):
        """A hash of each variable, by name, less the first bytes of those of a megabyte or more."""
        hashes = self.ask("dump", skipped).split()
        return dict(zip((v.name for v in self.variables), hashes, strict=True))


def differences(first, second, *besides):
    """The names of the variables that differ between two dumps, but for those that match any."""
    names = (name for name in first if first[name] != second[name])
    return [name for name in names if not any(re.search(each, name) for each in besides if each)]
