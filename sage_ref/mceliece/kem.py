"""The Classic McEliece KEM, on the standard's byte strings. Malformed input raises ValueError."""

from collections.abc import Iterable
from typing import NamedTuple

from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, Code, ParameterSet
from litepqc.sage_ref.mceliece.benes import permutation
from litepqc.sage_ref.mceliece.control_bits import control_bits
from litepqc.sage_ref.mceliece.irreducible import irreducible
from litepqc.sage_ref.mceliece.niederreiter import (
    decode,
    encode,
    error_vector,
    fixed_weight,
    matgen,
    words,
)
from litepqc.sage_ref.mceliece.sort import ordering
from litepqc.sage_ref.shake import shake256


class KeyPair(NamedTuple):
    public_key: bytes
    secret_key: bytes
    attempts: int


class Encapsulation(NamedTuple):
    ciphertext: bytes
    shared_secret: bytes
    attempts: int


class SecretKey(NamedTuple):
    """The standard's δ, c (as a list of columns), g (without its leading 1), π and s."""

    seed: bytes
    pivots: list[int]
    goppa: list[int]
    pi: list[int]
    rejection: bytes


class Expansion(NamedTuple):
    """What one attempt at key generation draws from its seed."""

    rejection: bytes
    keys: list[int]
    beta: list[int]
    next_seed: bytes


def expand(code: Code, seed: bytes) -> Expansion:
    keys = code.error_bytes
    beta = keys + 4 * code.q
    end = beta + 2 * code.t
    data = shake256(b"\x40" + seed, end + SEED_BYTES)
    return Expansion(
        data[:keys], words(data[keys:beta], 4, 32), words(data[beta:end], 2, code.m), data[end:]
    )


def keygen(params: ParameterSet, seed: bytes) -> KeyPair:
    """SeededKeyGen. The secret key holds the seed of the attempt that succeeded."""
    _check_size("seed", seed, SEED_BYTES)
    code, attempts = params.code, 1
    while True:
        drawn = expand(code, seed)
        goppa, pi = irreducible(code, drawn.beta), ordering(drawn.keys)
        if goppa and pi and (form := matgen(code, goppa, pi, params.semi_systematic)):
            rows, pivots, pi = form
            secret = SecretKey(seed, pivots, goppa, pi, drawn.rejection)
            return KeyPair(_join(rows, code.row_bytes), format_secret_key(code, secret), attempts)
        seed, attempts = drawn.next_seed, attempts + 1


def encap(params: ParameterSet, public_key: bytes, random: bytes) -> Encapsulation:
    """Encap, with FixedWeight's draws taken in turn from `random`."""
    code, size = params.code, params.code.draw_bytes
    rows = parse_public_key(code, public_key)
    for attempt in range(len(random) // size):
        if positions := fixed_weight(code, random[attempt * size : (attempt + 1) * size]):
            e = error_vector(code, positions)
            ciphertext = encode(code, rows, positions) + _confirmation(params, e)
            return Encapsulation(ciphertext, _hash(1, e + ciphertext), attempt + 1)
    raise ValueError(f"the {len(random)} random bytes ran out before a draw was accepted")


def decap(params: ParameterSet, secret_key: bytes, ciphertext: bytes) -> bytes:
    """Decap. A well-formed ciphertext that is not valid gives a secret derived from s."""
    code = params.code
    key = parse_secret_key(code, secret_key)
    _check_size("ciphertext", ciphertext, params.ciphertext_bytes)
    syndrome, confirmation = ciphertext[: code.syndrome_bytes], ciphertext[code.syndrome_bytes :]
    if int.from_bytes(syndrome, "little") >> code.mt:
        raise ValueError("the ciphertext has nonzero padding")
    if positions := decode(code, key.goppa, key.pi, syndrome):
        e = error_vector(code, positions)
        if confirmation == _confirmation(params, e):
            return _hash(1, e + ciphertext)
    return _hash(0, key.rejection + ciphertext)


def fingerprint(public_key: bytes) -> bytes:
    """Not part of the standard: what the engine gives people to compare."""
    return shake256(public_key, HASH_BYTES)


def parse_public_key(code: Code, public_key: bytes) -> list[int]:
    """The rows of T."""
    _check_size("public key", public_key, code.public_key_bytes)
    rows = words(public_key, code.row_bytes, 8 * code.row_bytes)
    if any(row >> code.k for row in rows):
        raise ValueError("the public key has nonzero padding")
    return rows


def parse_secret_key(code: Code, secret_key: bytes) -> SecretKey:
    _check_size("secret key", secret_key, code.secret_key_bytes)
    part = {name: secret_key[at.start : at.stop] for name, at in code.secret_key_fields.items()}
    mask = int.from_bytes(part["pivots"], "little")
    return SecretKey(
        part["seed"],
        [column for column in range(code.nu) if mask >> column & 1],
        words(part["goppa"], 2, code.m),
        permutation(part["control"], code.m),
        part["rejection"],
    )


def format_secret_key(code: Code, key: SecretKey) -> bytes:
    mask = sum(1 << column for column in key.pivots)
    pivots = mask.to_bytes(len(code.secret_key_fields["pivots"]), "little")
    return key.seed + pivots + _join(key.goppa, 2) + control_bits(key.pi) + key.rejection


def _hash(prefix: int, data: bytes) -> bytes:
    return shake256(bytes([prefix]) + data, HASH_BYTES)


def _confirmation(params: ParameterSet, e: bytes) -> bytes:
    return _hash(2, e) if params.confirm else b""


def _join(values: Iterable[int], size: int) -> bytes:
    return b"".join(value.to_bytes(size, "little") for value in values)


def _check_size(name: str, data: bytes, size: int) -> None:
    if len(data) != size:
        raise ValueError(f"the {name} has {len(data)} bytes; expected {size}")
