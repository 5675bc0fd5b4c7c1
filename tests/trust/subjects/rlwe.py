"""Binary Ring-LWE as a subject of the promises."""

from dataclasses import replace

from litepqc.cores.build import Build
from litepqc.cores.rlwe.interface import MemoryMap
from litepqc.cores.rlwe.params import PARAMETER_SETS, TOY_SETS
from litepqc.cores.rlwe.profiles import BALANCED, FAST, SMALL
from litepqc.sage_ref.rlwe import kem
from tests.trust import defects, promises
from tests.trust.subject import ModelledKem
from tests.vectors import flipped

[TOY] = TOY_SETS.values()
DESIGNS = {
    "toy": MemoryMap(TOY, BALANCED),
    "fast": MemoryMap(PARAMETER_SETS["BinaryRingLWE-512"], replace(FAST, port_width=128)),
}
_LAST_POUR = "    machine.pour(decoded.o,"
DEFECTS = defects.SHELL | {
    "a wrong result": ("rlwe/decoder.py", "each[7] ^ each[6]", "each[7] ^ each[6] & ~ON"),
    "a wait that depends on a secret": (
        "rlwe/programs.py",
        _LAST_POUR,
        "    with machine.when(decoded.o.payload[0] & ON):\n        machine.wait(ON)\n"
        + _LAST_POUR,
    ),
}


class BinaryRingLwe(ModelledKem):
    designs, defects, slow = DESIGNS, DEFECTS, ("fast", "defects")
    build, model, promises = Build(TOY, SMALL), kem, promises.SHARED
    importing = "import sk unchecked"  # Any bytes are a key.

    def forgeries(self, params, key, ciphertext, k):
        """None is rejected. The first turns a bit of the message, and the second changes none."""
        flips = (params.n, 0x80), (len(ciphertext) - 1, 1), (0, 0x80)
        return [flipped(ciphertext, [flip]) for flip in flips]


SUBJECT = BinaryRingLwe()
