"""How often an attempt at a key fails."""

import math
from random import Random

from litepqc.cores.mceliece.params import SEED_BYTES, Code, ParameterSet
from litepqc.cores.mceliece.prefixes import Prefix
from litepqc.soc.schemes.mceliece.plain_model import hashed

_SEARCH = 10_000


def success_probability(params: ParameterSet) -> float:
    """That of distinct sort keys, and of a random matrix having the pivots that the form needs."""
    code = params.code
    distinct = math.prod(1 - k / 2**32 for k in range(code.q))
    if not params.semi_systematic:
        return distinct * _full_rank(code.mt, code.mt)
    return distinct * _full_rank(code.mt - code.mu, code.mt) * _full_rank(code.mu, code.nu)


def failing_seed(code: Code, random: Random) -> bytes | None:
    """One whose first attempt has two equal sort keys, the only likely failure of an `f` set.

    That is too rare to find for a toy code.
    """
    for _ in range(_SEARCH):
        seed = random.randbytes(SEED_BYTES)
        keys = hashed(Prefix.KEY, seed, code.error_bytes + 4 * code.q)[code.error_bytes :]
        if len(set(memoryview(keys).cast("I"))) < code.q:
            return seed
    return None


def _full_rank(vectors: int, bits: int) -> float:
    return math.prod(1 - 2.0 ** (k - bits) for k in range(vectors))
