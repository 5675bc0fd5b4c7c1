"""Small sums on sizes, and on many values at once."""

from collections.abc import Iterable
from functools import reduce
from itertools import accumulate, pairwise
from operator import or_

from amaranth import Const, Value


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def cut(octets: bytes, size: int) -> list[int]:
    """Little-endian words of `size` bytes."""
    return [int.from_bytes(octets[k : k + size], "little") for k in range(0, len(octets), size)]


def joined(words: Iterable[int], size: int) -> bytes:
    """The bytes that were `cut` into `words`."""
    return b"".join(word.to_bytes(size, "little") for word in words)


def end_to_end(sizes: Iterable[int], start: int = 0) -> list[range]:
    """Places of these `sizes`, one after another from `start`."""
    return [range(*ends) for ends in pairwise(accumulate(sizes, initial=start))]


def require_power_of_two(name: str, value: int) -> None:
    if value < 1 or value.bit_count() != 1:
        raise ValueError(f"{name} must be a power of two, not {value}")


def xor(terms: Iterable[Value]) -> Value:
    """The sum of `terms`, as a balanced tree."""
    level = list(terms)
    if len(level) <= 1:
        return level[0] if level else Const(0)
    half = len(level) // 2
    return xor(level[:half]) ^ xor(level[half:])


def any_of(terms: Iterable[Value]) -> Value:
    """The bitwise OR of `terms`."""
    return reduce(or_, terms, Const(0))
