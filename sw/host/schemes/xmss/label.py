"""What is noted beside a key that stays in a device, since its engine tells only the next index.

It lies between the public key and the trees. sw/firmware/driver/index.h has the same layout.
"""

import struct
from dataclasses import dataclass
from enum import Enum
from typing import Self

from litepqc.cores.xmss.params import NODE_BYTES

_LAYOUT = struct.Struct("4s12s16s")


class Origin(Enum):
    RANDOM = b"rand"
    """No other copy of the key can exist, so its own count is right."""
    SEEDED = b"seed"
    """It may have signed before. The console and the C driver wait to be told its next index."""
    STATED = b"told"
    """The same, but they have been told."""


@dataclass(frozen=True)
class Name:
    """Enough of a public key to tell it from others: its root's end, and its PUB_SEED's start."""

    root: bytes
    public_seed: bytes

    @classmethod
    def of(cls, public_key: bytes) -> Self:
        return cls(public_key[:-NODE_BYTES][-12:], public_key[-NODE_BYTES:][:16])


@dataclass(frozen=True)
class Label:
    origin: Origin
    name: Name

    @classmethod
    def decode(cls, data: bytes) -> Self | None:
        """None if whatever made the key has left no label."""
        origin, *name = _LAYOUT.unpack(data)
        try:
            return cls(Origin(origin), Name(*name))
        except ValueError:
            return None

    def encode(self) -> bytes:
        return _LAYOUT.pack(self.origin.value, self.name.root, self.name.public_seed)
