"""What a user of the engine sees: commands, results, and where things lie in memory."""

from dataclasses import dataclass

from amaranth.lib import enum

from litepqc.cores.engine.contract import Window, command_layout, result_layout
from litepqc.cores.engine.kem_interface import KEM, Operation
from litepqc.cores.mlkem.params import ParameterSet
from litepqc.cores.mlkem.profiles import Profile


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
    """A public key has a coefficient that is not below q, or a secret key a wrong hash of its
    public key. Nothing is written, and any earlier key is still loaded."""


COMMAND = command_layout(Operation)
"""Keys and ciphertexts are the standard's bytes. Only STIR and HARVEST use `length`."""

RESULT = result_layout(Status)
"""KEYGEN and ENCAP make one attempt."""


@dataclass(frozen=True)
class MemoryMap:
    """The `buffer_bytes` behind the port of an engine that has the logic for `operations`."""

    params: ParameterSet
    profile: Profile
    buffer_bytes: int = 2**14
    operations: tuple[Operation, ...] = KEM

    @property
    def window(self) -> Window:
        return Window(self.profile.port_width, self.buffer_bytes, self.buffer_bytes)
