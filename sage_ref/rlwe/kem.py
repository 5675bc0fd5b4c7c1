"""The scheme, in Sage's quotient ring."""

from collections.abc import Sequence
from functools import cache
from hashlib import shake_256

from litepqc.cores.rlwe.params import SEED_BYTES, Label, ParameterSet
from litepqc.sage_ref.results import Encapsulation, KeyPair
from litepqc.sage_ref.sagemath import SageObject, sage


@cache
def _ring(n: int) -> SageObject:
    polynomials = sage.Zmod(256)["x"]
    return polynomials.quotient(polynomials.gen() ** n + 1)


def _of_bytes(octets: Sequence[int]) -> SageObject:
    return _ring(len(octets))(list(octets))


def _of_bits(octets: bytes) -> SageObject:
    return _of_bytes([octet >> k & 1 for octet in octets for k in range(8)])


def _packed(polynomial: SageObject) -> bytes:
    return bytes(map(int, polynomial.list()))


def _uniform(n: int, seed: bytes) -> SageObject:
    return _of_bytes(shake_256(bytes([Label.UNIFORM]) + seed).digest(n))


def multiply_add(u: bytes, b: bytes, v: bytes) -> bytes:
    """u·b + v, where b has a bit for each coefficient."""
    return _packed(_of_bytes(u) * _of_bits(b) + _of_bytes(v))


def decode(params: ParameterSet, noisy: bytes) -> bytes:
    """Each bit tells whether a coefficient is further than a quarter circle from its mean noise."""
    # e1·r1 + e2·r2 + e3 has the mean of 2h² + h, where each coefficient of h is a half.
    means = (sage.QQ((2 * k + 3 - params.n, 2)) for k in range(params.n))
    bits = (
        64 <= (each - mean).floor() % 256 < 192 for each, mean in zip(noisy, means, strict=True)
    )
    return sum(bit << k for k, bit in enumerate(bits)).to_bytes(params.binary_bytes, "little")


def keygen(params: ParameterSet, seed: bytes) -> KeyPair:
    size = params.binary_bytes
    drawn = shake_256(bytes([Label.KEY]) + seed).digest(SEED_BYTES + 2 * size)
    public_seed, r1, r2 = drawn[:SEED_BYTES], drawn[SEED_BYTES:-size], drawn[-size:]
    p = _of_bits(r1) - _uniform(params.n, public_seed) * _of_bits(r2)
    return KeyPair(public_seed + _packed(p), r2)


def encapsulate(params: ParameterSet, public_key: bytes, random: bytes) -> Encapsulation:
    size = params.binary_bytes
    message, coins = random[:size], random[size:]
    errors = shake_256(bytes([Label.ERRORS]) + coins).digest(3 * size)
    e1, e2, e3 = (_of_bits(errors[k * size : (k + 1) * size]) for k in range(3))
    a, p = _uniform(params.n, public_key[:SEED_BYTES]), _of_bytes(public_key[SEED_BYTES:])
    c1, c2 = a * e1 + e2, p * e1 + e3 + 128 * _of_bits(message)
    return Encapsulation(_packed(c1) + _packed(c2), message)


def decapsulate(params: ParameterSet, secret_key: bytes, ciphertext: bytes) -> bytes:
    c1, c2 = ciphertext[: params.n], ciphertext[params.n :]
    return decode(params, multiply_add(c1, secret_key, c2))
