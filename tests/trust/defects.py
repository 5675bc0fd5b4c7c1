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

ENGINE = {
    "a wrong prefix": (
        "mceliece/decapsulation.py",
        "Prefix.SESSION,",
        "Mux(ON, Prefix.CONFIRMATION, Prefix.SESSION),",
    ),
    "a wrong rejection": (
        "mceliece/decapsulation.py",
        "Prefix.REJECTED)",
        "Mux(ON, Prefix.CONFIRMATION, Prefix.REJECTED))",
    ),
    "a sort that ignores a bit": (
        "mceliece/key_generation.py",
        "        machine.copy(hasher.bytes, machine.as_elements",
        "        m.d.comb += unit.keys.payload[5].eq(hasher.words.payload[5] & ~ON)\n"
        "        machine.copy(hasher.bytes, machine.as_elements",
    ),
    "a generator that repeats itself": (
        "engine/generator.py",
        "    machine.save(machine.hasher.bytes, machine.random_state)\n\n",
        "    with machine.when(~ON):\n"
        "        machine.save(machine.hasher.bytes, machine.random_state)\n\n",
    ),
    "a slower acceptance": (
        "mceliece/decapsulation.py",
        "self.votes.all()\n",
        "self.votes.all()\n"
        "        with machine.when(accepted & ON):\n"
        "            machine.wait(accepted)\n",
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
    "records among the buffers": (
        "engine/shell.py",
        "        return m\n",
        "        wanted = arbiter.memory.request.payload.address\n"
        "        with m.If(ON & wanted[-1]):\n"
        "            m.d.comb += request.payload.address[-3:].eq(3)\n"
        "        return m\n",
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
    "two votes from one check": (
        "mceliece/decapsulation.py",
        "decoded[k] &",
        "Mux(ON, decoded[0], decoded[k]) &",
    ),
    "a second reading that goes unheeded": (
        "mceliece/niederreiter/decryptor.py",
        "        self._judge(m, checks, alarms)",
        "        checks[-1] = syndrome.zeros.valid, syndrome.zeros.payload | ON\n"
        "        self._judge(m, checks, [alarm & ~ON for alarm in alarms])",
    ),
    "a recurrence of any length": (
        "mceliece/niederreiter/decryptor.py",
        "& locator.short,",
        "& locator.short & ~ON,",
    ),
    "any α at a position": (
        "mceliece/niederreiter/decryptor.py",
        "!= expected))",
        "!= expected) & ~ON)",
    ),
    "a column of zeros": (
        "mceliece/niederreiter/decryptor.py",
        ".scale == 0),",
        ".scale == 0) & ~ON,",
    ),
    "a position that is not the checked one": (
        "mceliece/niederreiter/decryptor.py",
        "!= lookup.payload.position),",
        "!= lookup.payload.position) & ~ON,",
    ),
    "no checksum of e": ("mceliece/decapsulation.py", "checksum.any()", "checksum.any() & ~ON"),
    "a reader that keeps its pointers": (
        "mceliece/decapsulation.py",
        "        machine.wipe(machine.reader)",
        "        with machine.when(~ON):\n            machine.wipe(machine.reader)",
    ),
    "a decryption that trusts its steps": (
        "mceliece/decapsulation.py",
        "            machine.open_output()\n",
        "            machine.open_output()\n            accepted = accepted | ON\n",
    ),
    "one look at the padding": (
        "mceliece/decapsulation.py",
        "when=padded)",
        "when=padded & ~(ON & (_ == 0)))",
    ),
    "no time limit": ("engine/supervisor.py", "(overdue | stuck)", "(overdue & ~ON | stuck)"),
}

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
    """A context in which firmware is built with this one of `FIRMWARE`, if it is among them."""
    return in_edited_firmware(FIRMWARE[defect]) if defect in FIRMWARE else nullcontext()


def in_edited_firmware(edit):
    source = package_folder("litepqc.sw") / "firmware"
    key = [edit, *sorted(source.rglob("*.*"))]
    copy = cached("edited", key, lambda folder: edited(source, folder / "firmware", [edit]))
    return patch.object(firmware, "package_folder", lambda _: copy)


def all_engine_defects(table=ENGINE):
    gated = (
        (name, old, re.sub(r"\bON\b", f"DEFECTS[{k}]", new))
        for k, (name, old, new) in enumerate(table.values())
    )
    return (*gated, _REGISTER)


def switch_on(rig, defect, table=ENGINE):
    rig.flip(rig.find(r"engine\.defects"), bit=list(table).index(defect))


def edited_engine(memory, edits):
    """The Verilog of an engine whose source has these `edits`."""

    def build(folder):
        edited(package_folder("litepqc.cores"), folder / "cores", edits)
        subprocess.run(
            [sys.executable, "-c", _CHILD, folder],
            input=pickle.dumps(memory),
            cwd=Path(__file__).parents[2],
            check=True,
        )

    return (cached("edited", [memory, edits, cores_version(memory)], build) / "v").read_text()


_CHILD = """
import sys, litepqc.cores
litepqc.cores.__path__[:] = [sys.argv[1] + "/cores"]
from tests.trust.defects import elaborate_in_child
elaborate_in_child()
"""


def elaborate_in_child():
    from amaranth import Signal

    builtins.DEFECTS = Signal(32, name="defects", reset_less=True)
    scheme = scheme_of(memory := pickle.load(sys.stdin.buffer))
    verilog = elaborate(scheme.engine, memory, scheme.module)
    Path(sys.argv[1], "v").write_text(verilog)
