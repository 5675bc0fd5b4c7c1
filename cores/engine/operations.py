"""The operations and statuses that have one number and one meaning in every engine that has them.

A scheme's own enumerations repeat the members that it has, and add its own. They give a member a
docstring where there is more to say.
"""

from enum import IntEnum

FINGERPRINT_BYTES = RANDOM_BYTES = 32
"""What the operations of these names write."""


class Operation(IntEnum):
    KEYGEN = 1
    """Writes a public key at `public_key`, and keeps the secret key loaded. If `supplied`, the seed
    is at `input`."""
    ENCAP = 2
    """Reads the key at `public_key`, and writes the ciphertext and then the shared secret at
    `output`. If `supplied`, the random bytes are at `input`."""
    DECAP = 3
    """Reads a ciphertext at `input`, and writes the shared secret at `output`. A ciphertext that is
    rejected gives the status `OK` too."""
    SIGN = 2  # A signer has these two in place of a KEM's.
    """Reads `length` bytes of a message at `input`, and writes the signature at `output`."""
    VERIFY = 3
    """Reads the key at `public_key`, `length` bytes of a message at `input`, and the signature at
    `output`. The status of the message's last part is the verdict."""
    LOAD_KEY = 4
    """Loads the secret key at `input`."""
    EXPORT_KEY = 5
    """Writes the loaded secret key at `output`."""
    STIR = 6
    """Mixes `length` bytes at `input` into the random generator."""
    HARVEST = 7
    """Mixes `length` bytes of noise into the random generator."""
    LOCK = 8
    """Until the next wipe, the loaded key, or else the next one, cannot be exported or replaced."""
    ZEROIZE = 9
    """Wipes the key, the lock and the random generator, as reset does."""
    SKIP = 10
    """Reads an index at `input`, which becomes the key's next."""
    NEXT_INDEX = 11
    """Writes the key's next index at `output`."""
    FINGERPRINT = 12
    """Reads the key at `public_key`, and writes the first 32 bytes of its SHAKE256 at `output`."""
    RANDOM = 13
    """Writes 32 bytes from the random generator at `output`."""


class Status(IntEnum):
    OK = 0
    """Done."""
    BAD_OPERATION = 1
    """This build has no such operation."""
    BAD_ADDRESS = 2
    """A buffer is not aligned, or does not lie within the engine's buffers."""
    NO_KEY = 3
    """No secret key is loaded."""
    NOT_SEEDED = 4
    """The command needs the random generator, and since the last wipe no `STIR` has had 32 bytes,
    and no `HARVEST` 160."""
    BAD_INDEX = 6
    """`SKIP` would go back, or beyond the key's end."""
    NOISE_FAILED = 7
    """The noise source has failed a health test, or there is none. The generator is as it was."""
    LOCKED = 8
    """The key is locked."""
    ABORTED = 9
    """`abort` has ended the command, and all is wiped."""
    TIMED_OUT = 10
    """The command took too long, or the memory stopped, and all is wiped."""
    BAD_SIGNATURE = 12
    """The signature is not valid."""
    FAULT = 13
    """An engine with `redundant` has found a fault in itself, and all is wiped."""
