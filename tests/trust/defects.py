"""Hardware and firmware that are broken on purpose, to show that each check can fail.

A defect is an edit of the source: a file, a text in it, and what takes its place. One engine holds
all of its defects, each behind a bit `ON` of a register that a rig can set.
"""

import builtins
import pickle
import re
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from litepqc.cores.schemes import scheme_of
from litepqc.soc.engine_verilog import cores_version, elaborate
from litepqc.soc.toolchain import firmware
from litepqc.soc.toolchain.cache import cached, package_folder

SHELL = {
    "a generator that repeats itself": (
        "engine/generator.py",
        "    machine.save(machine.hasher.bytes, machine.random_state)\n\n",
        "    with machine.when(~ON):\n"
        "        machine.save(machine.hasher.bytes, machine.random_state)\n\n",
    ),
    "a word of scratch that stays": (
        "common/wipe.py",
        "sweep.active, sweep.address,",
        "sweep.active, sweep.address | ON & (memory.depth > 8) & (sweep is self._scratch),",
    ),
    "a key that stays": (
        "engine/shell.py",
        "unit.keep.eq(supervisor.keep)",
        "unit.keep.eq(supervisor.keep | ON)",
    ),
    "a withdrawn request": (
        "engine/shell.py",
        "        waiting = ",
        "        with m.If(ON & self.abort):\n"
        "            m.d.comb += request.valid.eq(0)\n"
        "        waiting = ",
    ),
    "an export that ignores the lock": (
        "engine/machine.py",
        "when=self.flags.locked)",
        "when=self.flags.locked & ~ON)",
    ),
    "a read too many": (
        "engine/machine.py",
        "count=words)",
        "count=words + ON)",
    ),
    "buffers that may overrun": ("engine/buffers.py", "| overruns)", "| overruns & ~ON)"),
    "no time limit": ("engine/supervisor.py", "(overdue | stuck)", "(overdue & ~ON | stuck)"),
}
"""Those that suit any scheme's engine."""

FIRMWARE = {
    "hex digits by a branch": (
        "console/text.c",
        "return '0' + digit + (within(digit, 10, 15) & ('a' - '0' - 10));",
        "if (opaque(digit) > 9) digit = opaque(digit + 'a' - '0' - 10);\nreturn '0' + digit;",
    ),
    "a line that stays": ("console/console.c", "erase(line, sizeof line);", ""),
    "an input that stays": (
        "service.c",
        "    wipe(INPUT, held.input);\n    held.input = 0;",
        "    held.input = 0;",
    ),
    "buffers that survive a reset": ("engine.c", "wipe(INPUT, 2 *", "(void)("),
    "a deep stack": (
        "console/base64.c",
        "uint8_t bytes[LINE_BYTES + 4];",
        "uint8_t bytes[LINE_BYTES + 500];",
    ),
    "a line without a limit": ("console/editor.c", "if (length < LINE_CHARACTERS)", ""),
    "a block without a limit": ("service.c", " || length > size - offset", ""),
    "no check of a payload": (
        "link/link.c",
        " && crc == expected",
        " && (crc == expected || length != sizeof(struct header))",
    ),
}

_REGISTER = (
    "engine/shell.py",
    "        self._write_program(machine)\n",
    "        self._write_program(machine)\n        m.d.sync += DEFECTS.eq(DEFECTS)\n",
)


class StaleEditError(Exception):
    """It is no `AssertionError`, or a test would take it for a defect that was caught."""


def with_edit(path, old, new):
    text = path.read_text()
    if text.count(old) != 1:
        raise StaleEditError(f"{path.name} must have {old!r} once")
    return text.replace(old, new)


def edited(source, folder, edits):
    """Fills `folder` with a copy of `source` that has these `edits`."""
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name, old, new in edits:
        (folder / name).write_text(with_edit(folder / name, old, new))
    return folder


def in_firmware(defect):
    """A context in which firmware is built with this one of `FIRMWARE`, if any."""
    return in_edited_firmware(FIRMWARE[defect]) if defect else nullcontext()


def in_edited_firmware(edit):
    source = package_folder("litepqc.sw") / "firmware"
    key = [edit, *sorted(source.rglob("*.*"))]
    copy = cached("edited", key, lambda folder: edited(source, folder / "firmware", [edit]))
    return patch.object(firmware, "package_folder", lambda _: copy)


def gated(table, register=_REGISTER):
    """The edits for an engine that has all these defects."""
    edits = (
        (name, old, re.sub(r"\bON\b", f"DEFECTS[{k}]", new))
        for k, (name, old, new) in enumerate(table.values())
    )
    return (*edits, register)


def switch(rig, defect, table):
    """Switches it on, or else off."""
    rig.flip(rig.find(r"engine\.defects"), bit=list(table).index(defect))


def edited_engine(memory, edits):
    """The Verilog of an engine whose source has these `edits`."""
    return edited_design(_engine, memory, edits, cores_version(memory))


def _engine(memory):
    scheme = scheme_of(memory)
    return elaborate(scheme.engine, memory, scheme.module)


def edited_design(make, given, edits, version):
    """The Verilog from `make(given)`, in a process whose cores have these `edits`."""

    def build(folder):
        edited(package_folder("litepqc.cores"), folder / "cores", edits)
        subprocess.run(
            [sys.executable, "-c", _CHILD, folder],
            input=pickle.dumps((make, given)),
            cwd=Path(__file__).parents[2],
            check=True,
        )

    return (cached("edited", [given, edits, version], build) / "v").read_text()


_CHILD = """
import sys, litepqc.cores
litepqc.cores.__path__[:] = [sys.argv[1] + "/cores"]
from tests.trust.defects import elaborate_in_child
elaborate_in_child()
"""


def elaborate_in_child():
    from amaranth import Signal

    builtins.DEFECTS = Signal(32, name="defects", reset_less=True)
    make, given = pickle.load(sys.stdin.buffer)
    Path(sys.argv[1], "v").write_text(make(given))
