"""Checks that the parts of a secret key belong together."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import shake_128, shake_256
from operator import mul

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from litepqc.cores.frodo.params import SEED_A_BYTES, SIDE, Lattice


def flaw(key: bytes, lattice: Lattice) -> str | None:
    """What is wrong with `key`, if key generation cannot have made it.

    The string s may be any bytes that a seed begins with, so damage to it cannot be seen. It
    changes only the secrets of ciphertexts that are rejected.
    """
    part = {name: key[span.start : span.stop] for name, span in lattice.secret_key_fields.items()}
    public_key, hasher = part["public_key"], shake_128 if lattice.shake128 else shake_256
    secret = struct.unpack(f"<{SIDE * lattice.n}h", part["secret"])
    if hasher(public_key).digest(lattice.hash_bytes) != part["hash"]:
        return "its public key does not have the hash that it holds"
    if max(map(abs, secret)) > len(lattice.table):
        return "its matrix S has an entry that is too large"
    if _is_pair(public_key, secret, lattice):
        return None
    if _is_pair(public_key, secret, other := replace(lattice, aes=not lattice.aes)):
        return (
            f"it is a sound key of {other.name} or e{other.name}, so name its set. If its file "
            "names the wrong one, first convert it with --format raw --unchecked"
        )
    return "its matrix S does not belong to its public key"


def _is_pair(public_key: bytes, secret: Sequence[int], lattice: Lattice) -> bool:
    """Whether every entry of B − A·S is as small as noise."""
    q, most = 2**lattice.bits, len(lattice.table)
    b = _unpack(public_key[SEED_A_BYTES:], lattice.bits)
    products = _times(_expand(public_key[:SEED_A_BYTES], lattice), secret, lattice.n)
    return all(
        (entry - product + most) % q <= 2 * most
        for k, column in enumerate(products)
        for entry, product in zip(b[k::SIDE], column, strict=True)
    )


def _unpack(packed: bytes, bits: int) -> list[int]:
    digits = f"{int.from_bytes(packed):0{8 * len(packed)}b}"
    return [int(digits[start : start + bits], 2) for start in range(0, len(digits), bits)]


def _expand(seed: bytes, lattice: Lattice) -> bytes:
    """A, row after row, with two bytes for each entry."""
    n, rows = lattice.n, [struct.pack("<H", row) for row in range(lattice.n)]
    if not lattice.aes:
        return b"".join(shake_128(row + seed).digest(2 * n) for row in rows)
    ends = [b"", *(struct.pack("<H12x", column) for column in range(0, n, 8))]
    blocks = b"".join(row.join(ends) for row in rows)
    return Cipher(algorithms.AES(seed), modes.ECB()).encryptor().update(blocks)


def _times(a: bytes, secret: Sequence[int], n: int) -> Iterator[Sequence[int]]:
    """The columns of A·S, modulo 2^16.

    A column of A is one long integer with 32 bits for each entry, so that it is added in one step.
    That takes less time than importing NumPy would.
    """
    wide = bytearray(2 * len(a))
    wide[0::4], wide[1::4] = a[0::2], a[1::2]
    entries = memoryview(wide).cast("I")
    columns = [int.from_bytes(entries[j::n], "little") for j in range(n)]
    lanes = struct.Struct(f"<{n}I")
    bias = int.from_bytes(lanes.pack(*n * [2**31]), "little")  # It keeps every sum positive.
    for k in range(SIDE):
        total = sum(map(mul, columns, secret[k * n : (k + 1) * n]), bias)
        yield lanes.unpack(total.to_bytes(lanes.size, "little"))
