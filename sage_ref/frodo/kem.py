"""FrodoKEM and eFrodoKEM, on the standard's byte strings. A wrong length raises ValueError."""

import struct
from hashlib import shake_128, shake_256
from itertools import accumulate, pairwise

from litepqc.cores.frodo.params import SEED_A_BYTES, SIDE, Lattice, ParameterSet
from litepqc.sage_ref.frodo.expander import expand
from litepqc.sage_ref.frodo.message import decode, encode
from litepqc.sage_ref.frodo.packing import pack, unpack
from litepqc.sage_ref.frodo.sampler import sample
from litepqc.sage_ref.results import Encapsulation, KeyPair
from litepqc.sage_ref.sagemath import SageObject, sage


def keygen(params: ParameterSet, seed: bytes) -> KeyPair:
    lattice, n, size = params.lattice, params.lattice.n, params.lattice.hash_bytes
    rejection, noise_seed, z = _split(seed, size, params.noise_seed_bytes, SEED_A_BYTES)
    seed_a = _hash(lattice, z, SEED_A_BYTES)
    transposed, error = _noise(lattice, b"\x5f" + noise_seed, (SIDE, n), (n, SIDE))
    public_key = seed_a + pack(lattice, (expand(lattice, seed_a) * transposed.T + error).list())
    secret = struct.pack(f"<{SIDE * n}h", *transposed.list())
    return KeyPair(public_key, rejection + public_key + secret + _hash(lattice, public_key, size))


def encapsulate(params: ParameterSet, public_key: bytes, random: bytes) -> Encapsulation:
    lattice, size = params.lattice, params.lattice.hash_bytes
    message, salt = _split(random, size, params.salt_bytes)
    ciphertext, key = _encrypt(params, public_key, _hash(lattice, public_key, size), message, salt)
    return Encapsulation(ciphertext, _hash(lattice, ciphertext + key, size))


def decapsulate(params: ParameterSet, secret_key: bytes, ciphertext: bytes) -> bytes:
    lattice, n = params.lattice, params.lattice.n
    sizes = map(len, lattice.secret_key_fields.values())
    rejection, public_key, secret, key_hash = _split(secret_key, *sizes)
    first, second, salt = _split(
        ciphertext, lattice.packed_bytes(n), lattice.packed_bytes(SIDE), params.salt_bytes
    )
    transposed = _matrix(SIDE, list(struct.unpack(f"<{SIDE * n}h", secret)))
    product = _matrix(SIDE, unpack(lattice, first)) * transposed.T
    message = decode(lattice, (_matrix(SIDE, unpack(lattice, second)) - product).list())
    again, key = _encrypt(params, public_key, key_hash, message, salt)
    chosen = key if again == ciphertext else rejection
    return _hash(lattice, ciphertext + chosen, lattice.hash_bytes)


def _encrypt(
    params: ParameterSet, public_key: bytes, key_hash: bytes, message: bytes, salt: bytes
) -> tuple[bytes, bytes]:
    """The ciphertext, and k."""
    lattice, n = params.lattice, params.lattice.n
    seed_a, packed = _split(public_key, SEED_A_BYTES, lattice.packed_bytes(n))
    sizes = params.noise_seed_bytes, lattice.hash_bytes
    noise_seed, key = _split(_hash(lattice, key_hash + message + salt, sum(sizes)), *sizes)
    secret, first, second = _noise(
        lattice, b"\x96" + noise_seed, (SIDE, n), (SIDE, n), (SIDE, SIDE)
    )
    first += secret * expand(lattice, seed_a)
    second += secret * _matrix(n, unpack(lattice, packed)) + _matrix(SIDE, encode(lattice, message))
    return pack(lattice, first.list() + second.list()) + salt, key


def _hash(lattice: Lattice, message: bytes, size: int) -> bytes:
    return (shake_128 if lattice.shake128 else shake_256)(message).digest(size)


def _noise(lattice: Lattice, seed: bytes, *shapes: tuple[int, int]) -> list[SageObject]:
    sizes = [2 * rows * columns for rows, columns in shapes]
    parts = zip(shapes, _split(_hash(lattice, seed, sum(sizes)), *sizes), strict=True)
    return [_matrix(rows, sample(lattice, part)) for (rows, _), part in parts]


def _matrix(rows: int, entries: list[int]) -> SageObject:
    """Over the integers. Packing and decoding reduce its entries."""
    return sage.matrix(sage.ZZ, rows, len(entries) // rows, entries)


def _split(octets: bytes, *sizes: int) -> list[bytes]:
    if len(octets) != sum(sizes):
        raise ValueError(f"expected {sum(sizes)} bytes, not {len(octets)}")
    return [octets[start:stop] for start, stop in pairwise(accumulate(sizes, initial=0))]
