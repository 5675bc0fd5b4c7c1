"""What the firmware's self-test of a lattice scheme adds up, by its model."""

import struct
import zlib

from litepqc.cores.schemes import scheme_of


def self_test_digest(kem, params):
    public_key, secret_key = kem.keygen(params, bytes(params.seed_bytes))
    words = scheme_of(params).random_bytes(params) // 4
    random = b"".join(struct.pack("<I", ~k % 2**32) for k in range(words))
    ciphertext, secret = kem.encapsulate(params, public_key, random)
    rejected = kem.decapsulate(params, secret_key, bytes([ciphertext[0] ^ 1]) + ciphertext[1:])
    return summed(public_key, secret_key, ciphertext + secret, rejected)


def summed(*parts):
    total = 0
    for part in parts:
        total = (total << 1 | total >> 31) % 2**32 ^ zlib.crc32(part)
    return total
