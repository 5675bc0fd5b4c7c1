"""ChaCha20-Poly1305, step by step as RFC 8439 defines it."""

import struct
from operator import xor

from litepqc.sage_ref.sagemath import sage

_QUARTERS = [
    [4 * row + (k + slope * row) % 4 for row in range(4)] for slope in (0, 1) for k in range(4)
]
"""The words of each quarter round: the columns, and then the diagonals."""
_CLAMP = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF


def block(key: bytes, counter: int, nonce: bytes) -> bytes:
    initial = struct.unpack("<16I", b"expand 32-byte k" + key + struct.pack("<I", counter) + nonce)
    x = list(initial)
    for a, b, c, d in 10 * _QUARTERS:
        for total, term, mixed, turn in (a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7):
            x[total] = (x[total] + x[term]) % 2**32
            x[mixed] ^= x[total]
            x[mixed] = (x[mixed] << turn | x[mixed] >> 32 - turn) % 2**32
    return struct.pack("<16I", *((a + b) % 2**32 for a, b in zip(x, initial, strict=True)))


def poly1305(key: bytes, message: bytes) -> bytes:
    """The message is a polynomial over GF(2^130 − 5), and the tag is its value at r, plus s."""
    r, s = (int.from_bytes(half, "little") for half in (key[:16], key[16:]))
    blocks = (message[start : start + 16] + b"\1" for start in range(0, len(message), 16))
    coefficients = [int.from_bytes(each, "little") for each in blocks]
    polynomial = sage.PolynomialRing(sage.GF(2**130 - 5), "x")([0, *reversed(coefficients)])
    return ((int(polynomial(r & _CLAMP)) + s) % 2**128).to_bytes(16, "little")


def encrypt(key: bytes, nonce: bytes, message: bytes) -> bytes:
    """It decrypts too."""
    blocks = (block(key, 1 + k, nonce) for k in range(len(message) // 64 + 1))
    return bytes(map(xor, message, b"".join(blocks)))


def tag(key: bytes, nonce: bytes, associated: bytes, ciphertext: bytes) -> bytes:
    padded = (part + bytes(-len(part) % 16) for part in (associated, ciphertext))
    lengths = struct.pack("<QQ", len(associated), len(ciphertext))
    return poly1305(block(key, 0, nonce)[:32], b"".join(padded) + lengths)


def seal(key: bytes, nonce: bytes, message: bytes, associated: bytes = b"") -> bytes:
    ciphertext = encrypt(key, nonce, message)
    return ciphertext + tag(key, nonce, associated, ciphertext)
