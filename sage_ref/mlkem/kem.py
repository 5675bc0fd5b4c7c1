"""ML-KEM, on the standard's byte strings. An input that fails its check raises ValueError.

All arithmetic is in the ring itself. A transform is only the way in which a key is written.
"""

from hashlib import sha3_256, sha3_512, shake_256

from litepqc.cores.mlkem.params import (
    COEFFICIENT_BITS,
    LATER_NOISE,
    ROOT,
    SEED_BYTES,
    N,
    ParameterSet,
    Q,
    packed_bytes,
)
from litepqc.sage_ref.mlkem.packing import compress, decompress, pack, unpack
from litepqc.sage_ref.mlkem.sampler import drawn, uniform
from litepqc.sage_ref.ntt import Ring, coefficients
from litepqc.sage_ref.results import Encapsulation, KeyPair
from litepqc.sage_ref.sagemath import SageObject, sage

_RING = Ring(Q, N, ROOT)
RING, transform, from_transform = _RING.quotient, _RING.transform, _RING.from_transform


def keygen(params: ParameterSet, seed: bytes) -> KeyPair:
    _check_size("the seed", seed, params.seed_bytes)
    matrix_seed, noise_seed = _two_seeds(seed[:SEED_BYTES] + bytes([params.rank]))
    secret, error = (_noise(params, noise_seed, k, params.noise) for k in range(2))
    public_key = _encoded(_matrix(params, matrix_seed) * secret + error) + matrix_seed
    rest = public_key + sha3_256(public_key).digest() + seed[SEED_BYTES:]
    return KeyPair(public_key, _encoded(secret) + rest)


def encapsulate(params: ParameterSet, public_key: bytes, random: bytes) -> Encapsulation:
    _check_size("the public key", public_key, params.public_key_bytes)
    _check_size("the random input", random, SEED_BYTES)
    if max(unpack(public_key[: params.vector_bytes], COEFFICIENT_BITS)) >= Q:
        raise ValueError(f"the public key has a coefficient that is not below {Q}")
    return _encrypt(params, public_key, random)


def decapsulate(params: ParameterSet, secret_key: bytes, ciphertext: bytes) -> bytes:
    _check_size("the secret key", secret_key, params.secret_key_bytes)
    _check_size("the ciphertext", ciphertext, params.ciphertext_bytes)
    fields = (secret_key[each.start : each.stop] for each in params.secret_key_fields.values())
    secret, public_key, key_hash, rejection = fields
    if sha3_256(public_key).digest() != key_hash:
        raise ValueError("the secret key has a wrong hash of its public key")

    split = params.rank * packed_bytes(params.u_bits)
    u = _vector([RING(each) for each in _expanded(ciphertext[:split], params.u_bits)])
    [v] = map(RING, _expanded(ciphertext[split:], params.v_bits))
    again = _encrypt(params, public_key, _compressed(v - _decoded(secret) * u, 1))
    if again.ciphertext == ciphertext:
        return again.shared_secret
    return shake_256(rejection + ciphertext).digest(SEED_BYTES)


def dot(row: list[list[int]], column: list[list[int]]) -> list[int]:
    """The transform of the product of two vectors, from their transforms."""
    first, second = (_vector([*map(from_transform, each)]) for each in (row, column))
    return transform(first * second)


def _encrypt(params: ParameterSet, public_key: bytes, message: bytes) -> Encapsulation:
    shared_secret, seed = _two_seeds(message + sha3_256(public_key).digest())
    key, matrix_seed = _decoded(public_key[:-SEED_BYTES]), public_key[-SEED_BYTES:]
    mask = _noise(params, seed, 0, params.noise)
    u = mask * _matrix(params, matrix_seed) + _noise(params, seed, 1, LATER_NOISE)
    v = mask * key + RING(drawn(seed, 2 * params.rank, LATER_NOISE))
    v += RING(*_expanded(message, 1))
    parts = [*(_compressed(each, params.u_bits) for each in u), _compressed(v, params.v_bits)]
    return Encapsulation(b"".join(parts), shared_secret)


def _two_seeds(message: bytes) -> tuple[bytes, bytes]:
    digest = sha3_512(message).digest()
    return digest[:SEED_BYTES], digest[SEED_BYTES:]


def _vector(entries: list[SageObject]) -> SageObject:
    return sage.vector(RING, entries)


def _matrix(params: ParameterSet, seed: bytes) -> SageObject:
    places = range(params.rank)
    return sage.matrix(
        RING, [[from_transform(uniform(seed, i, j)) for j in places] for i in places]
    )


def _noise(params: ParameterSet, seed: bytes, turn: int, largest: int) -> SageObject:
    """The vector that is drawn after `turn` others."""
    numbers = range(turn * params.rank, (turn + 1) * params.rank)
    return _vector([RING(drawn(seed, number, largest)) for number in numbers])


def _encoded(vector: SageObject) -> bytes:
    return b"".join(pack(transform(entry), COEFFICIENT_BITS) for entry in vector)


def _decoded(octets: bytes) -> SageObject:
    return _vector([*map(from_transform, _polynomials(unpack(octets, COEFFICIENT_BITS)))])


def _compressed(element: SageObject, bits: int) -> bytes:
    return pack(compress(coefficients(element), bits), bits)


def _expanded(octets: bytes, bits: int) -> list[list[int]]:
    return _polynomials(decompress(unpack(octets, bits), bits))


def _polynomials(numbers: list[int]) -> list[list[int]]:
    return [numbers[start : start + N] for start in range(0, len(numbers), N)]


def _check_size(name: str, octets: bytes, size: int) -> None:
    if len(octets) != size:
        raise ValueError(f"{name} must have {size} bytes, not {len(octets)}")
