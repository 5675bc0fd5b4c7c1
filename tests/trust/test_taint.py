"""The proof that loading a key and decapsulating take constant time."""

from dataclasses import replace

import pytest

from litepqc.cores.mceliece.interface import MemoryMap, Operation
from litepqc.cores.mceliece.params import CODES
from litepqc.cores.mceliece.profiles import PROFILES
from tests.trust import designs, faults
from tests.trust.subjects import frodo, mceliece, mlkem
from tests.trust.taint import tainted_outputs

FULL_SIZE = [
    pytest.param(
        MemoryMap(CODES["mceliece348864"], profile, operations=(Operation.DECAP,)),
        id=name,
        marks=pytest.mark.slow,
    )
    for name, profile in PROFILES.items()
    if not profile.redundant  # Its status depends on a comparison of secrets, which always agree.
]


@pytest.mark.parametrize("memory", [pytest.param(faults.MEMORY, id="toy"), *FULL_SIZE])
def test_secrets_reach_only_the_data_that_is_written(memory):
    data = list(range(memory.profile.port_width))
    assert tainted_outputs(designs.verilog(memory)) == {"memory__request__payload": data}


def test_a_slower_acceptance_taints_the_handshakes():
    name, old, new = mceliece.DEFECTS["a wait that depends on a secret"]
    memory = replace(faults.MEMORY, profile=mceliece.DESIGNS["narrow"].profile)
    verilog = designs.verilog(memory, ((name, old, new.replace(" & ON", "")),))
    assert "result__valid" in tainted_outputs(verilog)


def tainted_in_frodo(memory, *edits):
    """Whether a key is refused is meant to show, so that check is left out."""
    unchecked = ("frodo/keys.py", "when=_has_large_entry(machine)", "when=Signal()")
    return tainted_outputs(designs.verilog(memory, (unchecked, *edits)))


@pytest.mark.slow
@pytest.mark.parametrize("memory", frodo.DESIGNS.values(), ids=frodo.DESIGNS)
def test_frodos_secrets_reach_only_the_data_that_is_written(memory):
    assert tainted_in_frodo(memory) == {
        "memory__request__payload": list(range(memory.profile.port_width))
    }


@pytest.mark.slow
def test_a_slower_acceptance_taints_frodos_handshakes():
    name, old, new = frodo.DEFECTS["a wait that depends on a secret"]
    assert "result__valid" in tainted_in_frodo(
        frodo.DESIGNS["plain"], (name, old, new.replace(" & ON", ""))
    )


def tainted_in_mlkem(*edits):
    """The matrix's seed is public, and the checks of both keys are meant to show."""
    public = (
        ("mlkem/matrix.py", "forward(m, self.i, matrix.i)", "m.d.comb += self.i.ready.eq(1)"),
        ("mlkem/keys.py", "when=~is_right", "when=is_right[:0].any()"),
        ("mlkem/encapsulation.py", "machine.is_too_large)", "machine.is_too_large[:0].any())"),
    )
    return tainted_outputs(designs.verilog(mlkem.DESIGNS["fast"], (*public, *edits)))


@pytest.mark.slow
def test_ml_kems_secrets_reach_only_the_data_that_is_written_unless_acceptance_is_slower():
    assert tainted_in_mlkem() == {"memory__request__payload": list(range(64))}
    name, old, new = mlkem.DEFECTS["a wait that depends on a secret"]
    assert "result__valid" in tainted_in_mlkem((name, old, new.replace(" & ON", "")))
