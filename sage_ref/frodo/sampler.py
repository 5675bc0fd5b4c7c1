"""Small signed numbers from random bytes."""

import struct

from litepqc.cores.frodo.params import Lattice


def sample(lattice: Lattice, octets: bytes) -> list[int]:
    """One for every two bytes."""
    return [
        (-1) ** (word % 2) * sum(bound < word // 2 for bound in lattice.table)
        for (word,) in struct.iter_unpack("<H", octets)
    ]
