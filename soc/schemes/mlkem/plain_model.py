"""ML-KEM's answers by plain arithmetic, for testbenches that must be written without Sage."""

from collections.abc import Iterable, Sequence
from hashlib import sha3_256, sha3_512, shake_128, shake_256
from itertools import count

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
from litepqc.soc.schemes.exchange import Exchange

Vector = Sequence[Sequence[int]]

_POWERS = [pow(ROOT, int(f"{k:07b}"[::-1], 2), Q) for k in range(N // 2)]
_BUTTERFLIES = [
    (low, low + span, _POWERS[(N + low) // (2 * span)])
    for span in (N >> layer for layer in range(1, 8))
    for low in range(N)
    if not low & span
]
"""The two places and the factor of each, in the order of the forward transform."""


def exchange(params: ParameterSet, seed: bytes, random: bytes) -> Exchange:
    """The key of `seed`, and its encapsulation with `random`."""
    public_key, secret_key = key_pair(params, seed)
    shared_secret, noise_seed = _two_seeds(random + sha3_256(public_key).digest())
    rank, a = params.rank, matrix(params, public_key[-SEED_BYTES:])
    mask = [transform(_drawn(noise_seed, k, params.noise)) for k in range(rank)]
    columns = [*zip(*a, strict=True), decoded(public_key[:-SEED_BYTES])]
    *u, v = (
        _sum([inverse_transform(dot(column, mask)), _drawn(noise_seed, rank + k, LATER_NOISE)])
        for k, column in enumerate(columns)
    )
    v = _sum([v, decompress(unpack(random, 1), 1)])
    parts = [*((each, params.u_bits) for each in u), (v, params.v_bits)]
    ciphertext = b"".join(pack(compress(each, bits), bits) for each, bits in parts)
    return Exchange(public_key, secret_key, ciphertext, shared_secret)


def key_pair(params: ParameterSet, seed: bytes) -> tuple[bytes, bytes]:
    """The public key and the secret key."""
    matrix_seed, noise_seed = _two_seeds(seed[:SEED_BYTES] + bytes([params.rank]))
    drawn = [transform(_drawn(noise_seed, k, params.noise)) for k in range(2 * params.rank)]
    secret, errors = drawn[: params.rank], drawn[params.rank :]
    rows = zip(matrix(params, matrix_seed), errors, strict=True)
    public_key = _encoded(_sum([dot(row, secret), error]) for row, error in rows) + matrix_seed
    rest = public_key + sha3_256(public_key).digest() + seed[SEED_BYTES:]
    return public_key, _encoded(secret) + rest


def rejection(secret_key: bytes, ciphertext: bytes) -> bytes:
    """The shared secret of a ciphertext that is not valid."""
    return shake_256(secret_key[-SEED_BYTES:] + ciphertext).digest(SEED_BYTES)


def transform(coefficients: Sequence[int]) -> list[int]:
    f = list(coefficients)
    for low, high, factor in _BUTTERFLIES:
        term = factor * f[high]
        f[low], f[high] = (f[low] + term) % Q, (f[low] - term) % Q
    return f


def inverse_transform(numbers: Sequence[int]) -> list[int]:
    f, half = list(numbers), pow(2, -1, Q)
    inverses = {factor: pow(2 * factor, -1, Q) for factor in _POWERS}
    for low, high, factor in reversed(_BUTTERFLIES):
        f[low], f[high] = (f[low] + f[high]) * half % Q, (f[low] - f[high]) * inverses[factor] % Q
    return f


def product(a: Sequence[int], b: Sequence[int]) -> list[int]:
    """Of two transforms."""
    result = []
    for k, power in zip(range(0, N, 2), _POWERS, strict=True):
        square = ROOT * power**2  # What X^2 is in this pair.
        result += [a[k] * b[k] + a[k + 1] * b[k + 1] * square, a[k] * b[k + 1] + a[k + 1] * b[k]]
    return [number % Q for number in result]


def dot(a: Vector, b: Vector) -> list[int]:
    """Of two vectors of transforms."""
    return _sum(product(*pair) for pair in zip(a, b, strict=True))


def matrix(params: ParameterSet, seed: bytes) -> list[Vector]:
    places = range(params.rank)
    return [[uniform(seed, row, column) for column in places] for row in places]


def uniform(seed: bytes, row: int, column: int) -> list[int]:
    """The transform of that entry of the matrix."""
    stream = shake_128(seed + bytes([column, row]))
    longer = (unpack(stream.digest(3 * N * k), COEFFICIENT_BITS) for k in count(1))
    accepted = ([number for number in numbers if number < Q] for numbers in longer)
    return next(numbers[:N] for numbers in accepted if len(numbers) >= N)


def noise(octets: bytes, largest: int) -> list[int]:
    """A signed coefficient from each 2·`largest` bits."""
    pairs = (divmod(bits, 2**largest) for bits in unpack(octets, 2 * largest))
    return [low.bit_count() - high.bit_count() for high, low in pairs]


def pack(numbers: Sequence[int], bits: int) -> bytes:
    digits = "".join(f"{number:0{bits}b}" for number in reversed(numbers))
    return int(digits, 2).to_bytes(len(digits) // 8, "little")


def unpack(octets: bytes, bits: int) -> list[int]:
    digits = f"{int.from_bytes(octets, 'little'):0{8 * len(octets)}b}"
    return [int(digits[end - bits : end], 2) for end in range(8 * len(octets), bits - 1, -bits)]


def compress(numbers: Iterable[int], bits: int) -> list[int]:
    return [((number << bits) + Q // 2) // Q % 2**bits for number in numbers]


def decompress(numbers: Iterable[int], bits: int) -> list[int]:
    return [(number * Q + 2 ** (bits - 1)) >> bits for number in numbers]


def decoded(octets: bytes) -> Vector:
    """The transforms in a key, as they are written there."""
    numbers = unpack(octets, COEFFICIENT_BITS)
    return [numbers[start : start + N] for start in range(0, len(numbers), N)]


def _encoded(vector: Iterable[Sequence[int]]) -> bytes:
    return b"".join(pack(each, COEFFICIENT_BITS) for each in vector)


def _sum(terms: Iterable[Sequence[int]]) -> list[int]:
    return [sum(place) % Q for place in zip(*terms, strict=True)]


def _two_seeds(message: bytes) -> tuple[bytes, bytes]:
    digest = sha3_512(message).digest()
    return digest[:SEED_BYTES], digest[SEED_BYTES:]


def _drawn(seed: bytes, number: int, largest: int) -> list[int]:
    return noise(shake_256(seed + bytes([number])).digest(packed_bytes(2 * largest)), largest)
