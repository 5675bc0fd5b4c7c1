"""Made-up keys of the right sizes, and the texts in which people keep them."""

import base64
import random
import re
import zlib

NAME = "mceliece348864f"
_RNG = random.Random(0)
PK, SK, OTHER_SK, CT, SEED, RANDOM = map(_RNG.randbytes, (261120, 6492, 6492, 96, 32, 1024))


def wrapped(text, width=64):
    return re.sub(f"(.{{1,{width}}})", "\\1\n", text)


def armoured(label, data):
    body = wrapped(base64.b64encode(data).decode())
    return f"-----BEGIN {label}-----\n{body}-----END {label}-----\n"


def export(key, kind="SECRET", name=NAME):
    """What the console prints, with its prompt."""
    block = armoured(f"{name} {kind} KEY", key)
    trailer = f"bytes: {len(key)}\ncrc32: {zlib.crc32(key):08x}\n"
    return f"litepqc> export {kind[0].lower()}k\n{block}{trailer}"


def der(tag, *parts):
    """One DER value, made without the library that the product uses."""
    body = b"".join(parts)
    size = len(body).to_bytes((len(body).bit_length() + 7) // 8 or 1)
    return bytes([tag]) + (size if len(body) < 128 else bytes([128 + len(size)]) + size) + body


def algorithm(dotted):
    first, second, *rest = map(int, dotted.split("."))
    digits = b""
    for number in (40 * first + second, *rest):
        shifts = range((max(number.bit_length(), 1) - 1) // 7 * 7, -1, -7)
        digits += bytes(number >> shift & 127 | (128 if shift else 0) for shift in shifts)
    return der(0x30, der(6, digits))


def public_key_info(dotted, key):
    return der(0x30, algorithm(dotted), der(3, b"\0", key))


def private_key_info(dotted, key, *more):
    return der(0x30, der(2, b"\0"), algorithm(dotted), der(4, key), *more)


def certificate(dotted, key, version=3):
    """Of X.509, with a signature that is worth nothing."""
    name = der(0x30, der(0x31, der(0x30, der(6, b"\x55\4\3"), der(12, b"Example"))))
    validity = der(0x30, der(23, b"270101000000Z"), der(23, b"370101000000Z"))
    start = der(0xA0, der(2, b"\2")) if version == 3 else b""
    fields = der(2, b"\1"), algorithm(dotted), name, validity, name, public_key_info(dotted, key)
    return der(0x30, der(0x30, start, *fields), algorithm(dotted), der(3, bytes(9)))
