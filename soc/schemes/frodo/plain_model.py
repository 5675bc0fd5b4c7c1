"""FrodoKEM's answers by plain arithmetic, for testbenches that must be written without Sage."""

import struct
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from hashlib import shake_128, shake_256
from operator import mul

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from litepqc.cores.common.bits import cut
from litepqc.cores.frodo.params import SEED_A_BYTES, SIDE, Lattice, ParameterSet
from litepqc.soc.schemes.exchange import Exchange

Matrix = Sequence[Sequence[int]]


def exchange(params: ParameterSet, seed: bytes, random: bytes) -> Exchange:
    """The key of `seed`, and its encapsulation with `random`."""
    lattice, n, size = params.lattice, params.lattice.n, params.lattice.hash_bytes
    seed_a = _hashed(lattice, seed[-SEED_A_BYTES:], SEED_A_BYTES)
    a = matrix_a(lattice, seed_a)

    noise = _noise(lattice, b"\x5f" + seed[size:-SEED_A_BYTES], 2 * SIDE * n)
    secret, error = noise[: SIDE * n], noise[SIDE * n :]
    public = product(a, rows_of(secret, n), error)
    public_key = seed_a + packed(lattice, public)
    key_hash = _hashed(lattice, public_key, size)
    secret_key = seed[:size] + public_key + struct.pack(f"<{SIDE * n}h", *secret) + key_hash

    hashed = _hashed(lattice, key_hash + random, params.noise_seed_bytes + size)
    noise = _noise(lattice, b"\x96" + hashed[:-size], SIDE * (2 * n + SIDE))
    own, error = rows_of(noise[: SIDE * n], n), noise[SIDE * n :]
    first = product(own, list(zip(*a, strict=True)), error[: SIDE * n])
    second = product(own, [public[k::SIDE] for k in range(SIDE)], error[SIDE * n :])
    second = map(sum, zip(second, _encoded(lattice, random[:size]), strict=True))
    ciphertext = packed(lattice, [*first, *second]) + random[size:]
    shared_secret = _hashed(lattice, ciphertext + hashed[-size:], size)
    return Exchange(public_key, secret_key, ciphertext, shared_secret)


def rejection(lattice: Lattice, secret_key: bytes, ciphertext: bytes) -> bytes:
    """The shared secret of a ciphertext that is not valid."""
    return _hashed(lattice, ciphertext + secret_key[: lattice.hash_bytes], lattice.hash_bytes)


def _hashed(lattice: Lattice, message: bytes, size: int) -> bytes:
    return (shake_128 if lattice.shake128 else shake_256)(message).digest(size)


def rows_of(entries: Sequence[int], length: int) -> Matrix:
    return [entries[k : k + length] for k in range(0, len(entries), length)]


def matrix_a(lattice: Lattice, seed: bytes) -> Matrix:
    n = lattice.n
    if not lattice.aes:
        return [cut(shake_128(struct.pack("<H", i) + seed).digest(2 * n), 2) for i in range(n)]
    blocks = (struct.pack("<2H12x", i, j) for i in range(n) for j in range(0, n, 8))
    cipher = Cipher(algorithms.AES(seed), modes.ECB()).encryptor()
    return rows_of(cut(cipher.update(b"".join(blocks)), 2), n)


def _noise(lattice: Lattice, seed: bytes, count: int) -> list[int]:
    return sampled(lattice, _hashed(lattice, seed, 2 * count))


def sampled(lattice: Lattice, octets: bytes) -> list[int]:
    words = cut(octets, 2)
    return [(-1 if word & 1 else 1) * bisect_left(lattice.table, word >> 1) for word in words]


def product(rows: Matrix, columns: Matrix, error: Sequence[int]) -> list[int]:
    """The entries, row by row, of the product plus the error."""
    entries = (sum(map(mul, row, column)) for row in rows for column in columns)
    return [entry + added for entry, added in zip(entries, error, strict=True)]


def _encoded(lattice: Lattice, message: bytes) -> list[int]:
    number, bits = int.from_bytes(message, "little"), lattice.message_bits
    return [(number >> bits * k) % 2**bits << lattice.bits - bits for k in range(SIDE * SIDE)]


def packed(lattice: Lattice, entries: Iterable[int]) -> bytes:
    digits = "".join(f"{entry % 2**lattice.bits:0{lattice.bits}b}" for entry in entries)
    return int(digits, 2).to_bytes(len(digits) // 8, "big")


def unpacked(lattice: Lattice, octets: bytes) -> list[int]:
    digits = "".join(f"{octet:08b}" for octet in octets)
    return [int(digits[k : k + lattice.bits], 2) for k in range(0, len(digits), lattice.bits)]
