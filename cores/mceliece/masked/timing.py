"""The cycles of the masked units, which depend only on the code and the lanes."""

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.mceliece.params import HASH_BYTES, Code

BYTE_CYCLES = 3
"""A byte takes so long from a RAM through a gate."""
SHORTEST_PASS = 4
"""A pass of the locator then outlasts the array's latency, and three outlast the test of d."""
_BLOCK_BYTES, _PERMUTATION = 136, 276


def batches(positions: int, lanes: int) -> int:
    """Two words of positions take turns on the array."""
    return ceil_div(positions, 2 * lanes)


def key_words(code: Code, lanes: int) -> int:
    return 2 * (batches(code.n, lanes) + batches(code.mt, lanes))


def splitting(code: Code, lanes: int) -> int:
    """From a key's tables to the masked unit's own."""
    return key_words(code, lanes) * lanes + code.error_bytes


def decoding(code: Code, lanes: int) -> int:
    t = code.t
    syndromes = batches(code.mt, lanes) * (4 * t + lanes // 4 + 5)
    locator = 2 * t * (4 * max(ceil_div(t + 1, lanes), SHORTEST_PASS) + 7)
    roots = t + batches(code.n, lanes) * (2 * max(t + 1, lanes) + 4)
    return key_words(code, lanes) + syndromes + locator + roots + 2 * lanes


def hashing(code: Code, *, confirm: bool) -> int:
    """From the verdict to the last share of the secret."""

    def one_hash(length: int) -> int:
        blocks, used = divmod(1 + length, _BLOCK_BYTES)
        padding = _BLOCK_BYTES - used
        return BYTE_CYCLES * (length + HASH_BYTES) + padding + (blocks + 1) * _PERMUTATION

    secret = one_hash(code.error_bytes + code.syndrome_bytes + confirm * HASH_BYTES)
    return confirm * one_hash(code.error_bytes) + secret + BYTE_CYCLES * 2 * HASH_BYTES
