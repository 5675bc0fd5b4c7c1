"""What the firmware's self-test of FrodoKEM adds up, by the model."""

import struct
import zlib

from litepqc.cores.frodo.params import ParameterSet
from litepqc.sage_ref.frodo import kem


def self_test_digest(lattice):
    params = ParameterSet(lattice)
    public_key, secret_key = kem.keygen(params, bytes(params.seed_bytes))
    random = b"".join(struct.pack("<I", ~k % 2**32) for k in range(params.random_bytes // 4))
    ciphertext, secret = kem.encapsulate(params, public_key, random)
    rejected = kem.decapsulate(params, secret_key, bytes([ciphertext[0] ^ 1]) + ciphertext[1:])
    total = 0
    for part in (public_key, secret_key, ciphertext + secret, rejected):
        total = (total << 1 | total >> 31) % 2**32 ^ zlib.crc32(part)
    return total
