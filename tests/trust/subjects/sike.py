"""SIKE as a subject of the promises, with one that only it makes."""

from dataclasses import replace

from litepqc.cores.build import Build
from litepqc.cores.sike.interface import MemoryMap
from litepqc.cores.sike.params import TOY_SETS
from litepqc.cores.sike.profiles import FAST, SMALL
from litepqc.sage_ref.sike import kem
from tests.trust import defects, promises
from tests.trust.subject import ModelledKem
from tests.vectors import flipped

EVEN, ODD = TOY_SETS.values()
DESIGNS = {"even": MemoryMap(EVEN, FAST), "odd": MemoryMap(ODD, replace(SMALL, port_width=128))}
_WAKING, _SECOND_WALK = "    machine.wake(rejection)\n", "    machine.derive_c0(lambda"
DEFECTS = defects.SHELL | {
    "a wrong result": ("sike/programs.py", "Mux(accepted,", "Mux(accepted | ON,"),
    "a wait that depends on a secret": (
        "sike/programs.py",
        _WAKING,
        _WAKING + "    with machine.when(accepted & ON):\n        machine.wait(accepted)\n",
    ),
    "a second reading": (
        "sike/programs.py",
        _SECOND_WALK,
        "    with machine.when(ON):\n"
        "        machine.open_input(machine.command.input, params.ciphertext_bytes)\n"
        "        machine.save(machine.reader.bytes, machine.ciphertext)\n" + _SECOND_WALK,
    ),
}


def a_ciphertext_that_changes_in_memory_is_rejected_as_it_was_read(rig):
    [params] = rig.forms
    promises.load(rig, key := SUBJECT.key(params, 0))
    ciphertext, _ = SUBJECT.encap(params, key.public_key, SUBJECT.random(params, 0))
    forged = flipped(ciphertext, [(0, 1)])
    rig.start("DECAP", forged)
    rig.step(500)
    rig.write(rig.input, ciphertext)
    rig.finish()
    found = rig.read(rig.output, params.shared_secret_bytes)
    assert found == SUBJECT.decap(params, key.secret_key, forged)


class Sike(ModelledKem):
    designs, defects, slow = DESIGNS, DEFECTS, ("odd", "defects")
    build, model = Build(ODD, SMALL), kem
    promises = promises.SHARED | {
        a_ciphertext_that_changes_in_memory_is_rejected_as_it_was_read: "a second reading"
    }

    def forgeries(self, params, key, ciphertext, k):
        """A bit of c1, an x(P) of zero, which is then inverted, and a bit at each end of c0."""
        zeroed = [*enumerate(ciphertext[: 2 * params.number_bytes])]
        flips = [(-1, 0x80)], zeroed, [(0, 1)], [(params.public_key_bytes - 1, 0x80)]
        return [flipped(ciphertext, each) for each in flips]


SUBJECT = Sike()
