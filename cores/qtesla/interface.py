"""What a user of the engine sees: commands, results, and where things lie in memory."""

from dataclasses import dataclass

from amaranth.lib import enum

from litepqc.cores.engine.contract import Window, command_layout, result_layout
from litepqc.cores.qtesla.params import ParameterSet
from litepqc.cores.qtesla.profiles import Profile

COUNT_BYTES = 4
"""A fresh signature is followed by the cycles that its check took, with the lowest byte first."""


class Operation(enum.Enum, shape=4):
    """`engine.operations` says what those mean that other schemes have too."""

    KEYGEN = 1
    """A seed has 32 bytes."""
    SIGN = 2
    """It draws 32 bytes with a message's first part. If they are `supplied`, they begin that part,
    and count in its `length`. The word after the signature has the cycles of its check."""
    VERIFY = 3
    LOAD_KEY = 4
    EXPORT_KEY = 5
    STIR = 6
    HARVEST = 7
    LOCK = 8
    ZEROIZE = 9
    RANDOM = 13


class Status(enum.Enum, shape=4):
    OK = 0
    BAD_OPERATION = 1
    BAD_ADDRESS = 2
    NO_KEY = 3
    NOT_SEEDED = 4
    UNLUCKY = 5
    """All 256 attempts at a signature have failed. Other random bytes will do."""
    NOISE_FAILED = 7
    LOCKED = 8
    ABORTED = 9
    TIMED_OUT = 10
    BAD_PART = 11
    """The last command was not this message's part before, a part with `more` is not a multiple of
    64 bytes, or one is too short for the random bytes that it supplies."""
    BAD_SIGNATURE = 12
    """From `SIGN`, the engine has suffered a fault, and nothing has been written."""
    BAD_KEY = 13
    """A secret key has a polynomial that is too large, or a wrong hash of its public key. Any
    earlier key is still loaded."""


COMMAND = command_layout(Operation, "resumed", "more")
"""Keys and signatures are the reference's bytes. A message is read in whole words of 8 bytes, and a
long one comes in parts."""

RESULT = result_layout(Status)
"""The `attempts` are the polynomials that KEYGEN has drawn, or the y that SIGN has."""

SIGNATURES = (Operation.KEYGEN, Operation.SIGN, Operation.VERIFY)
"""Those that an engine may be built with or without. Only SIGN brings LOAD_KEY."""


@dataclass(frozen=True)
class MemoryMap:
    """The `buffer_bytes` behind the port of an engine that has the logic for `operations`."""

    params: ParameterSet
    profile: Profile
    buffer_bytes: int = 2**17
    operations: tuple[Operation, ...] = SIGNATURES

    @property
    def has_secrets(self) -> bool:
        return self.operations != (Operation.VERIFY,)

    @property
    def window(self) -> Window:
        return Window(self.profile.port_width, self.buffer_bytes, self.buffer_bytes)
