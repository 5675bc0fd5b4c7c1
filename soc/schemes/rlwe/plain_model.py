"""The scheme on plain integers, for the tools that must work without Sage."""

from hashlib import shake_256

from litepqc.cores.common.bits import cut
from litepqc.cores.rlwe.params import SEED_BYTES, Label, ParameterSet


def _hash(label: Label, seed: bytes, size: int) -> bytes:
    return shake_256(label.to_bytes() + seed).digest(size)


def _spread(binary: bytes, weight: int = 1) -> bytes:
    """A byte for each bit."""
    return bytes(weight * (octet >> k & 1) for octet in binary for k in range(8))


def multiply_add(u: bytes, b: bytes, v: bytes) -> bytes:
    n, turning = len(u), [*(-each for each in u), *u]
    rows = [turning[n - k : 2 * n - k] for k, bit in enumerate(_spread(b)) if bit]
    return bytes(sum(column) % 256 for column in zip(v, *rows, strict=True))


def decode(params: ParameterSet, noisy: bytes) -> bytes:
    centred = (each - k for k, each in enumerate(noisy, params.first_offset))
    bits = bytes((each + 64) >> 7 & 1 for each in centred)
    return bytes(sum((word >> 8 * k & 1) << k for k in range(8)) for word in cut(bits, 8))


def keygen(params: ParameterSet, seed: bytes) -> tuple[bytes, bytes]:
    size = params.binary_bytes
    drawn = _hash(Label.KEY, seed, SEED_BYTES + 2 * size)
    minus_a = bytes(-each % 256 for each in _hash(Label.UNIFORM, drawn[:SEED_BYTES], params.n))
    p = multiply_add(minus_a, drawn[-size:], _spread(drawn[SEED_BYTES:-size]))
    return drawn[:SEED_BYTES] + p, drawn[-size:]


def encapsulate(params: ParameterSet, public_key: bytes, random: bytes) -> tuple[bytes, bytes]:
    size = params.binary_bytes
    errors = _hash(Label.ERRORS, random[size:], 3 * size)
    e1, e2, e3 = errors[:size], _spread(errors[size:-size]), _spread(errors[-size:])
    marked = bytes(map(sum, zip(e3, _spread(random[:size], 128), strict=True)))
    c1 = multiply_add(_hash(Label.UNIFORM, public_key[:SEED_BYTES], params.n), e1, e2)
    return c1 + multiply_add(public_key[SEED_BYTES:], e1, marked), random[:size]


def decapsulate(params: ParameterSet, secret_key: bytes, ciphertext: bytes) -> bytes:
    return decode(params, multiply_add(ciphertext[: params.n], secret_key, ciphertext[params.n :]))
