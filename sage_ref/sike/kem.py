"""The key exchange around the walks."""

from collections.abc import Iterable
from hashlib import shake_256

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.sike.params import ParameterSet, Side
from litepqc.sage_ref.results import Encapsulation, KeyPair
from litepqc.sage_ref.sagemath import SageObject
from litepqc.sage_ref.sike import isogenies


def _encoded(params: ParameterSet, elements: Iterable[SageObject]) -> bytes:
    parts = (int(element.polynomial()[k]) for element in elements for k in (0, 1))
    return joined(parts, params.number_bytes)


def _scalar(params: ParameterSet, side: Side, octets: bytes) -> int:
    return int.from_bytes(octets, "little") % 2 ** params.scalar_bits(side)


def public(params: ParameterSet, side: Side, scalar: bytes) -> bytes:
    return _encoded(params, isogenies.public(params, side, _scalar(params, side, scalar)))


def shared(params: ParameterSet, side: Side, scalar: bytes, key: bytes) -> bytes:
    numbers = cut(key, params.number_bytes)
    basis = [isogenies.field(params)(numbers[k : k + 2]) for k in (0, 2, 4)]
    return _encoded(params, [isogenies.shared(params, side, _scalar(params, side, scalar), basis)])


def _masked(message: bytes, j: bytes) -> bytes:
    return bytes(x ^ y for x, y in zip(message, shake_256(j).digest(len(message)), strict=True))


def keygen(params: ParameterSet, seed: bytes) -> KeyPair:
    s, drawn = seed[: params.message_bytes], seed[params.message_bytes :]
    scalar = _scalar(params, 3, drawn).to_bytes(len(drawn), "little")
    public_key = public(params, 3, scalar)
    return KeyPair(public_key, s + scalar + public_key)


def encapsulate(params: ParameterSet, public_key: bytes, message: bytes) -> Encapsulation:
    scalar = shake_256(message + public_key).digest(params.scalar_bytes(2))
    ciphertext = public(params, 2, scalar) + _masked(message, shared(params, 2, scalar, public_key))
    return Encapsulation(ciphertext, shake_256(message + ciphertext).digest(len(message)))


def decapsulate(params: ParameterSet, secret_key: bytes, ciphertext: bytes) -> bytes:
    """A c0 that is no basis cannot equal any that is made again, whatever it decrypts to."""
    s, scalar, public_key = (secret_key[at.start : at.stop] for at in params.secret_key_fields)
    c0, c1 = ciphertext[: len(public_key)], ciphertext[len(public_key) :]
    try:
        message = _masked(c1, shared(params, 3, scalar, c0))
    except isogenies.NoBasisError:
        message = s
    again = public(params, 2, shake_256(message + public_key).digest(params.scalar_bytes(2)))
    return shake_256((message if again == c0 else s) + ciphertext).digest(len(s))
