"""Feeds for the cores that make permutations, or turn them into control bits and back."""

from collections.abc import Sequence

from amaranth.utils import exact_log2

from litepqc.cores.common.bits import require_power_of_two
from litepqc.cores.mceliece.ordering.benes import Network
from litepqc.cores.mceliece.ordering.control_bits import ControlBits
from litepqc.cores.mceliece.ordering.shuffle import Shuffle
from litepqc.cores.mceliece.ordering.sort import Sorter
from litepqc.cores.mceliece.sim.arithmetic import as_given
from litepqc.cores.sim.checks import Integers, distinct, integers
from litepqc.cores.sim.feed import Feed, Words, unpack


def _index_bits(size: int) -> int:
    require_power_of_two("the number of entries", size)
    return exact_log2(size)


def _control_bytes(m: int) -> int:
    return (2 * m - 1) * 2**m // 16


def sorter(keys: Integers, *, stages: int = 1) -> Feed[list[int]]:
    """The indices of 32-bit `keys` in ascending order of key, or None if two are equal."""
    words = integers("the keys", keys, 2**32)
    core = Sorter(_index_bits(len(words)), stages=stages)
    return Feed(core, {"i": words}, {"o": len(words)}, as_given, failure="duplicate")


def shuffle(size: int, draws: Integers) -> Feed[list[int]]:
    """The indices in the order of their picking. It takes about 1.39 draws for each."""
    left, words = size, integers("the draws", draws, size)
    for draw in words:
        if left and draw % 2 ** (left - 1).bit_length() < left:
            left -= 1
    if left:
        raise ValueError(f"the {len(words)} draws run out with {left} indices still to pick")
    return Feed(Shuffle(_index_bits(size)), {"i": words}, {"o": size}, as_given)


def control_bits(pi: Sequence[int]) -> Feed[bytes]:
    """The standard's control bits for the permutation `pi`."""
    m = _index_bits(len(pi))
    inputs, core = {"i": distinct("pi", pi, 2**m, 2**m)}, ControlBits(m)

    def in_order(words: Words) -> bytes:
        parts = (unpack(core.o, word) for word in words["o"])
        return bytes(part.data for part in sorted(parts, key=lambda part: part.offset))

    return Feed(core, inputs, {"o": _control_bytes(m)}, in_order)


def benes(bits: bytes, m: int, *, lanes: int = 2) -> Feed[list[int]]:
    """The permutation of 2^m entries that these control bits stand for."""
    octets = integers("the bytes of control bits", bits, 256, _control_bytes(m))
    return Feed(Network(m, lanes), {"i": octets}, {"o": 2**m}, as_given)
