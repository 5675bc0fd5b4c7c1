"""Keccak-f[1600] and SHAKE256, step by step as FIPS 202 defines them.

A state maps (x, y) to a lane: the integer whose bit z is the standard's A[x, y, z].
"""

from functools import cache, reduce
from operator import xor

from litepqc.sage_ref.sagemath import sage

State = dict[tuple[int, int], int]

RATE_BYTES = 136
PLACES = [(x, y) for y in range(5) for x in range(5)]


def rotate(lane: int, distance: int) -> int:
    return (lane << distance | lane >> 64 - distance) % 2**64


@cache
def rho_offsets() -> State:
    """Step t of the orbit of (1, 0) is rotated by the triangular number (t + 1)(t + 2)/2."""
    step = sage.matrix(sage.GF(5), [[0, 1], [2, 3]])
    orbit = [(step**t).column(0) for t in range(24)]
    offsets = {(int(x), int(y)): (t + 1) * (t + 2) // 2 % 64 for t, (x, y) in enumerate(orbit)}
    return {(0, 0): 0} | offsets


@cache
def round_constant(index: int) -> int:
    """Bit 2^j − 1 is rc(j + 7·index): the constant term of that power of x, modulo the LFSR's."""
    x = sage.PolynomialRing(sage.GF(2), "x").gen()
    lfsr = x**8 + x**6 + x**5 + x**4 + 1
    return sum(int((x ** (j + 7 * index) % lfsr)[0]) << 2**j - 1 for j in range(7))


def theta(a: State) -> State:
    c = [reduce(xor, (a[x, y] for y in range(5))) for x in range(5)]
    d = [c[(x - 1) % 5] ^ rotate(c[(x + 1) % 5], 1) for x in range(5)]
    return {(x, y): a[x, y] ^ d[x] for x, y in PLACES}


def rho(a: State) -> State:
    return {place: rotate(a[place], offset) for place, offset in rho_offsets().items()}


def pi(a: State) -> State:
    return {(x, y): a[(x + 3 * y) % 5, x] for x, y in PLACES}


def chi(a: State) -> State:
    return {(x, y): a[x, y] ^ ~a[(x + 1) % 5, y] & a[(x + 2) % 5, y] for x, y in PLACES}


def iota(a: State, index: int) -> State:
    return a | {(0, 0): a[0, 0] ^ round_constant(index)}


def keccak(string: bytes) -> bytes:
    """The permutation, on 200 bytes."""
    lanes = [int.from_bytes(string[start : start + 8], "little") for start in range(0, 200, 8)]
    a = dict(zip(PLACES, lanes, strict=True))
    for index in range(24):
        a = iota(chi(pi(rho(theta(a)))), index)
    return b"".join(a[place].to_bytes(8, "little") for place in PLACES)


def shake256(message: bytes, length: int) -> bytes:
    """The first `length` bytes of SHAKE256(message)."""
    padded = bytearray(message + b"\x1f" + bytes(-(len(message) + 1) % RATE_BYTES))
    padded[-1] |= 0x80
    state = bytes(200)
    for start in range(0, len(padded), RATE_BYTES):
        state = keccak(bytes(map(xor, state, padded[start : start + RATE_BYTES].ljust(200, b"\0"))))
    output = state[:RATE_BYTES]
    while len(output) < length:
        state = keccak(state)
        output += state[:RATE_BYTES]
    return output[:length]
