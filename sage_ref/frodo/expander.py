"""The public matrix A."""

import struct
from functools import lru_cache
from hashlib import shake_128

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from litepqc.cores.frodo.params import Lattice
from litepqc.sage_ref.sagemath import SageObject, sage


def row(lattice: Lattice, seed: bytes, index: int) -> tuple[int, ...]:
    """Its entries have 16 bits, and are not yet reduced."""
    n = lattice.n
    if lattice.aes:
        blocks = b"".join(struct.pack("<HH12x", index, column) for column in range(0, n, 8))
        octets = Cipher(algorithms.AES(seed), modes.ECB()).encryptor().update(blocks)
    else:
        octets = shake_128(struct.pack("<H", index) + seed).digest(2 * n)
    return struct.unpack(f"<{n}H", octets)


@lru_cache(maxsize=1)
def expand(lattice: Lattice, seed: bytes) -> SageObject:
    """A, over the integers."""
    entries = [entry for index in range(lattice.n) for entry in row(lattice, seed, index)]
    return sage.matrix(sage.ZZ, lattice.n, lattice.n, entries, immutable=True)
