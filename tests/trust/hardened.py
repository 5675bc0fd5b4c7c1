"""Engines with the setting `redundant`, in which one bit flips."""

from dataclasses import replace
from functools import partial

from litepqc.cores.mceliece.interface import Operation
from tests.trust import defects, designs, faults
from tests.trust.subjects.mceliece import SUBJECT

_REDUNDANT = replace(faults.MEMORY.profile, redundant=True)
DESIGNS = {
    "redundant": replace(faults.MEMORY, profile=_REDUNDANT),
    "hardened": replace(faults.MEMORY, profile=replace(_REDUNDANT, masked=True)),
}
SAFE = {faults.UNCHANGED, faults.REFUSED, faults.TIMED_OUT, faults.FOUND}
DEFECTS = {
    "no comparison": ("engine/redundancy.py", "eq(~same)", "eq(~same & ~ON)"),
    "no parity in the RAMs": ("common/parity.py", "read.data.xor(),", "read.data.xor() & ~ON,"),
    "a key that may be written": ("common/parity.py", "self.frozen &", "self.frozen & ~ON &"),
    "a secret that may be written": ("common/parity.py", "self.sealed &", "self.sealed & ~ON &"),
    "a wipe that goes unseen": ("common/parity.py", "[unasked,", "[unasked & ~ON,"),
    "no parity in the command": (
        "engine/redundancy.py",
        "[command.xor() != command_parity,",
        "[(command.xor() != command_parity) & ~ON,",
    ),
    "a status that is believed": ("engine/redundancy.py", " & ~given,", " & ~given & ~ON,"),
    "a job that may start again": (
        "engine/redundancy.py",
        "starts & given",
        "starts & given & ~ON",
    ),
    "no count of the tokens": (
        "engine/redundancy.py",
        "self._lost_token(m, job.running),",
        "self._lost_token(m, job.running) & ~ON,",
    ),
}


def start(name, *, with_defects=False):
    """Any defects are off, until `defects.switch` puts one on."""
    memory, edits = DESIGNS[name], defects.gated(DEFECTS) if with_defects else ()
    return SUBJECT.rig(designs.program(memory, edits), memory)


class Bench(faults.Bench):
    """A flip that has no effect is followed by another decapsulation, in case it has lasted."""

    other_forms, unsafe = (), frozenset(faults.OUTCOMES) - SAFE

    def _watch_verdict(self):
        """One run may accept, as long as nothing comes of it."""

    def _aftermath(self, outcome):
        if outcome not in (faults.UNCHANGED, faults.REFUSED):
            return outcome
        self.rig.settle()
        form, valid = self.ciphertexts[True][0]
        self.rig.start(Operation.DECAP, valid, confirm=form.confirm)
        later = self._outcome(form, valid)
        return outcome if later == faults.UNCHANGED else later


def campaign(name, trials):
    return faults.campaign(trials, partial(start, name), Bench)
