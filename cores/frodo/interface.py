"""What a user of the engine sees: commands, results, and where things lie in memory."""

from dataclasses import dataclass

from amaranth.lib import data, enum

from litepqc.cores.engine.contract import Window
from litepqc.cores.frodo.params import Lattice, ParameterSet
from litepqc.cores.frodo.profiles import Profile


class Operation(enum.Enum, shape=4):
    KEYGEN = 1
    """Writes a public key, and keeps the secret key loaded. `input` is the seed, if `supplied`."""
    ENCAP = 2
    """Reads a public key, and writes the ciphertext and then the shared secret to `output`.
    `input` is the random bytes, if `supplied`."""
    DECAP = 3
    """Reads a ciphertext from `input`, and writes the shared secret to `output`. A masked engine
    draws its masks from the random generator."""
    LOAD_KEY = 4
    """Reads a secret key from `input`."""
    EXPORT_KEY = 5
    """Writes the loaded secret key to `output`."""
    STIR = 6
    """Mixes `length` bytes from `input` into the random generator. 32 or more seed it."""
    HARVEST = 7
    """Mixes `length` bytes from the `noise` port into the generator. 160 or more seed it."""
    LOCK = 8
    """Until the next wipe, the loaded key, or else the next one, cannot be exported or replaced."""
    ZEROIZE = 9
    """Wipes the key, the random generator and the lock, as reset does."""
    FINGERPRINT = 12
    """Reads a public key, and writes the first 32 bytes of its SHAKE256 to `output`."""
    RANDOM = 13
    """Draws 32 bytes from the random generator, and writes them to `output`."""


class Status(enum.Enum, shape=4):
    OK = 0
    BAD_OPERATION = 1
    BAD_ADDRESS = 2
    """A buffer is not aligned, or does not lie within `MemoryMap.buffer_bytes`."""
    NO_KEY = 3
    NOT_SEEDED = 4
    """The command needs the random generator, which has not been seeded since reset."""
    NOISE_FAILED = 7
    """The source failed a health test, and the random generator is as it was."""
    LOCKED = 8
    ABORTED = 9
    """`abort` has ended the command, and wiped all as ZEROIZE does."""
    TIMED_OUT = 10
    """The command took too long, or the memory stopped, so all was wiped as for `abort`."""
    BAD_KEY = 13
    """An entry of the secret key's S is below -16 or above 15. Any earlier key is still loaded."""


COMMAND = data.StructLayout(
    {
        "operation": Operation,
        "ephemeral": 1,
        "supplied": 1,
        "public_key": 32,
        "input": 32,
        "output": 32,
        "length": 16,
    }
)
"""`public_key`, `input` and `output` are byte addresses on the memory port. Keys and ciphertexts
lie there as the standard's bytes. Only STIR and HARVEST use the `length`."""

RESULT = data.StructLayout({"status": Status, "attempts": 16, "cycles": 32})
"""Nothing is ever retried, so KEYGEN and ENCAP make one attempt."""

KEM = (Operation.KEYGEN, Operation.ENCAP, Operation.DECAP)
"""Those that an engine may be built with or without. Only DECAP brings LOAD_KEY."""

FINGERPRINT_BYTES = RANDOM_BYTES = 32


def form_flags(params: ParameterSet) -> int:
    """The bits of a `COMMAND` that ask for the form of `params`."""
    return COMMAND.const({"ephemeral": params.ephemeral}).as_bits()


def check_operations(operations: tuple[Operation, ...]) -> None:
    """Raises a `ValueError` unless an engine can be built with just these."""
    if not operations or not set(operations) <= set(KEM):
        raise ValueError("operations must be some of KEYGEN, ENCAP and DECAP")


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
