"""What a user of the engine sees: commands, results, and where things lie in memory."""

from dataclasses import dataclass
from typing import Any, cast

from amaranth import Format, Value
from amaranth.lib import enum

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.engine.contract import Window, check_operations, command_layout, result_layout
from litepqc.cores.mceliece.gf2.records import record_words
from litepqc.cores.mceliece.params import HASH_BYTES, Code
from litepqc.cores.mceliece.profiles import Profile

_READ_AHEAD = 4
"""Bytes that the store may read beyond a place. They must not wrap round to a masked key."""


class Operation(enum.Enum, shape=4):
    """`engine.operations` says what those mean that other schemes have too."""

    KEYGEN = 1
    """A seed has 32 bytes. The rows of a public key lie `row_stride` apart."""
    ENCAP = 2
    """It takes only whole draws from the `length` bytes that are supplied."""
    DECAP = 3
    """With `masked`, it draws from the random generator, and writes two shares of 32 bytes each.
    Their XOR is the shared secret."""
    LOAD_KEY = 4
    EXPORT_KEY = 5
    STIR = 6
    HARVEST = 7
    LOCK = 8
    ZEROIZE = 9
    ENCRYPT = 10
    """Reads the key at `public_key` and an error vector at `input`, and writes its syndrome at
    `output`. Only in a build that asks for it."""
    DECRYPT = 11
    """Reads a syndrome at `input`, and writes its error vector at `output`. Only in a build that
    asks for it, and never for a locked key."""
    FINGERPRINT = 12
    """Only in a build with `KEYGEN` or `ENCAP`."""
    RANDOM = 13


class Status(enum.Enum, shape=4):
    OK = 0
    BAD_OPERATION = 1
    BAD_ADDRESS = 2
    NO_KEY = 3
    NOT_SEEDED = 4
    RANDOM_EXHAUSTED = 5
    """The supplied bytes ran out before a draw was accepted."""
    BAD_PADDING = 6
    """A public key or ciphertext has a padding bit set. No shared secret has been written."""
    NOISE_FAILED = 7
    LOCKED = 8
    ABORTED = 9
    TIMED_OUT = 10
    BAD_WEIGHT = 11
    """The error vector does not have t ones, all below n."""
    NOT_DECODED = 12
    """No error vector of weight t has that syndrome."""
    FAULT = 13

    @classmethod
    def format(cls, value: Value, _spec: str) -> Any:  # noqa: ANN401 - the stubs lack its type
        """The Verilog lists these names. It lacks FAULT, so that routed designs keep their text."""
        names = {each.value: each.name for each in cls if each is not cls.FAULT}
        return cast("Any", Format).Enum(value, names, name=cls.__name__)


COMMAND = command_layout(Operation, "semi_systematic", "confirm")
RESULT = result_layout(Status)

KEM = (Operation.KEYGEN, Operation.ENCAP, Operation.DECAP)
BARE = {Operation.ENCRYPT: Operation.ENCAP, Operation.DECRYPT: Operation.DECAP}
"""Niederreiter without the KEM, and the operation whose units each one uses.

DECRYPT tells whether decoding failed, which implicit rejection exists to hide.
"""
OPTIONAL = (*KEM, *BARE)
"""Those that an engine may be built with or without."""


def check_buildable(operations: tuple[Operation, ...]) -> None:
    """Raises a `ValueError` unless an engine can be built with just these."""
    check_operations(operations, OPTIONAL)
    for operation, needed in BARE.items():
        if operation in operations and needed not in operations:
            raise ValueError(f"{operation.name} needs {needed.name}, whose units it uses")


@dataclass(frozen=True)
class MemoryMap:
    """The memory behind the engine's port.

    Commands may name buffers in the first `buffer_bytes`. If the profile keeps the systemizer's
    records off chip, they follow. They reveal the secret key, so nothing else may reach them.

    The engine has the logic for those of `KEM` and `BARE` that are in `operations`.
    """

    code: Code
    profile: Profile
    buffer_bytes: int = 2**21
    operations: tuple[Operation, ...] = KEM

    @property
    def has_fingerprint(self) -> bool:
        return Operation.KEYGEN in self.operations or Operation.ENCAP in self.operations

    @property
    def is_masked(self) -> bool:
        return self.profile.masked and Operation.DECAP in self.operations

    @property
    def is_redundant(self) -> bool:
        return self.profile.redundant and Operation.DECAP in self.operations

    @property
    def decodes_unmasked(self) -> bool:
        """DECRYPT is never masked, so with it a masked engine has both decoders."""
        return (Operation.DECRYPT if self.profile.masked else Operation.DECAP) in self.operations

    @property
    def secret_shares(self) -> int:
        """That DECAP writes, one after the other."""
        return 2 if self.is_masked else 1

    @property
    def spare_bytes(self) -> int:
        """In the store: room for one hash, or for the shares of a first run's secret."""
        return self.secret_shares * HASH_BYTES + _READ_AHEAD if self.is_redundant else HASH_BYTES

    @property
    def word_bytes(self) -> int:
        return self.profile.port_width // 8

    @property
    def row_stride(self) -> int:
        """Bytes from one row of a public key to the next: whole port words, and 32-bit aligned."""
        unit = max(self.word_bytes, 4)
        return ceil_div(self.code.row_bytes, unit) * unit

    @property
    def public_key_bytes(self) -> int:
        return self.code.mt * self.row_stride

    @property
    def record_bytes(self) -> int:
        if self.profile.records_on_chip or Operation.KEYGEN not in self.operations:
            return 0
        words = record_words(self.code.mt, self.profile.panel, self.profile.port_width)
        return words * self.word_bytes

    @property
    def total_bytes(self) -> int:
        return self.buffer_bytes + self.record_bytes

    @property
    def window(self) -> Window:
        return Window(self.profile.port_width, self.buffer_bytes, self.total_bytes)

    @property
    def address_width(self) -> int:
        """Bits in a word address."""
        return self.window.address_width
