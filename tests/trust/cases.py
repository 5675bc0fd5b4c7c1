"""Keys, draws and ciphertexts for toy codes, with the Sage model's answers. Each is made once."""

import hashlib
import random
import struct
import zlib
from functools import cache
from itertools import count, islice

import numpy

from litepqc.cores.mceliece.params import ParameterSet
from litepqc.sage_ref.mceliece import kem, niederreiter

keygen, encap, decap = cache(kem.keygen), cache(kem.encap), cache(kem.decap)


def form(code, suffix=""):
    return ParameterSet("toy" + suffix, code, suffix.endswith("f"), suffix.startswith("pc"))


def samples(size):
    return (random.Random(k).randbytes(size) for k in count())


@cache
def seeds(params, number, attempts=1):
    """Seeds whose keys take just so many attempts."""
    suited = (seed for seed in samples(32) if keygen(params, seed).attempts == attempts)
    return list(islice(suited, number))


@cache
def draws(code, number, attempts=1):
    """Random inputs whose last draw is the first to be accepted."""
    size = code.draw_bytes

    def is_suited(data):
        drawn = [
            niederreiter.fixed_weight(code, data[k:][:size]) for k in range(0, len(data), size)
        ]
        return drawn[-1] and not any(drawn[:-1])

    return list(islice(filter(is_suited, samples(attempts * size)), number))


@cache
def seeds_with_close_keys(code):
    """Seeds with two sort keys that are equal, or that first differ in each of the low bits."""
    candidates = [k.to_bytes(32, "little") for k in range(400_000)]
    end = code.n // 8 + 4 * code.q
    drawn = (hashlib.shake_256(b"\x40" + seed).digest(end)[code.n // 8 :] for seed in candidates)
    keys = numpy.sort(numpy.frombuffer(b"".join(drawn), "<u4").reshape(-1, code.q))
    _, lengths = numpy.frexp((keys[:, 1:] ^ keys[:, :-1]).min(axis=1))
    return [candidates[k] for bits in range(20) for k in numpy.flatnonzero(lengths == bits)[:6]]


def flip(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def syndrome(code, public_key, positions):
    return niederreiter.encode(code, kem.parse_public_key(code, public_key), positions)


@cache
def forged_errors(params, public_key, seed=0):
    """Ciphertexts that are next to valid ones, in the error's weight or in a single bit.

    Each comes with the error that its forger hopes to see accepted.
    """
    code, rng = params.code, random.Random(seed)
    draw = draws(code, seed + 1)[-1]
    valid = encap(params, public_key, draw).ciphertext
    weights = (0, 1, code.t - 2, code.t - 1, code.t + 1, code.t + 2)
    errors = [rng.sample(range(code.n), weight) for weight in weights]
    confirmation = valid[code.syndrome_bytes :]
    bits = [rng.randrange(code.mt), *[8 * len(valid) - 1 - rng.randrange(256)] * params.confirm]
    return [
        *((syndrome(code, public_key, error) + confirmation, error) for error in errors),
        *((flip(valid, bit), niederreiter.fixed_weight(code, draw)) for bit in bits),
    ]


def forgeries(params, public_key, seed=0):
    return [ciphertext for ciphertext, _ in forged_errors(params, public_key, seed)]


def self_test_digest(code):
    """What the firmware's self-test adds up, by the model."""
    params = ParameterSet("", code, semi_systematic=True)
    public_key, secret_key, _ = kem.keygen(params, bytes(32))
    positions = [k * (code.n // code.t) for k in range(code.t)]
    random = struct.pack(f"<{code.t}H", *positions).ljust(code.draw_bytes, b"\0")
    ciphertext, secret, _ = kem.encap(params, public_key, random)
    rejected = kem.decap(params, secret_key, bytes([ciphertext[0] ^ 1]) + ciphertext[1:])
    total = 0
    for part in (public_key, secret_key, ciphertext + secret, rejected):
        total = (total << 1 | total >> 31) % 2**32 ^ zlib.crc32(part)
    return total
