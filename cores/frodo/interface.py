"""What a user of the engine sees: commands, results, and where things lie in memory."""

from dataclasses import dataclass

from amaranth.lib import enum

from litepqc.cores.engine.contract import Window, command_layout, result_layout
from litepqc.cores.engine.kem_interface import KEM, Operation
from litepqc.cores.frodo.params import Lattice
from litepqc.cores.frodo.profiles import Profile


class Status(enum.Enum, shape=4):
    OK = 0
    BAD_OPERATION = 1
    BAD_ADDRESS = 2
    NO_KEY = 3
    NOT_SEEDED = 4
    NOISE_FAILED = 7
    LOCKED = 8
    ABORTED = 9
    TIMED_OUT = 10
    BAD_KEY = 13
    """An entry of the secret key's S is below -16 or above 15. Any earlier key is still loaded."""


COMMAND = command_layout(Operation, "ephemeral")
"""Keys and ciphertexts are the standard's bytes. Only STIR and HARVEST use `length`."""

RESULT = result_layout(Status)
"""Nothing is ever retried, so KEYGEN and ENCAP make one attempt."""


@dataclass(frozen=True)
class MemoryMap:
    """The `buffer_bytes` behind the port of an engine that has the logic for `operations`."""

    lattice: Lattice
    profile: Profile
    buffer_bytes: int = 2**18
    operations: tuple[Operation, ...] = KEM

    @property
    def window(self) -> Window:
        return Window(self.profile.port_width, self.buffer_bytes, self.buffer_bytes)
