"""cSHAKE with no name, as SP 800-185 defines it. It needs no Sage, and so has its own Keccak."""

from collections.abc import Callable
from operator import xor

from litepqc.cores.common.bits import cut, joined
from litepqc.cores.hashes.keccak import IOTA, PI, RHO

_ONES = 2**64 - 1


def quick_keccak(string: bytes) -> bytes:
    """The permutation of `shake.keccak`, from the cores' tables."""
    lanes = cut(string, 8)
    for constant in IOTA:
        sums = [*map(xor, map(xor, lanes[:5], lanes[5:10]), map(xor, lanes[10:15], lanes[15:20]))]
        sums = [*map(xor, sums, lanes[20:])]
        effects = [sums[x - 1] ^ _rotated(sums[x - 4], 1) for x in range(5)]
        moved = [_rotated(lanes[source] ^ effects[source % 5], RHO[source]) for source in PI]
        rows = (moved[start : start + 5] for start in range(0, 25, 5))
        lanes = [row[x] ^ ~row[x - 4] & row[x - 3] for row in rows for x in range(5)]
        lanes[0] ^= constant
    return joined(lanes, 8)


def _rotated(lane: int, distance: int) -> int:
    return lane << distance & _ONES | lane >> 64 - distance


def cshake(
    rate: int,
    message: bytes,
    customisation: bytes,
    length: int,
    keccak: Callable[[bytes], bytes] = quick_keccak,
) -> bytes:
    """The `rate` is in bytes. The `customisation` has 1 to 31, and the `message` fits one block."""
    first = bytes([1, rate, 1, 0, 1, 8 * len(customisation)]) + customisation
    second = bytearray((message + b"\x04").ljust(200, b"\0"))
    second[rate - 1] |= 0x80
    state, output = bytes(map(xor, keccak(first.ljust(200, b"\0")), second)), b""
    while len(output) < length:
        state = keccak(state)
        output += state[:rate]
    return output[:length]
