"""Coefficients as fewer bits, and as bytes."""

from collections.abc import Sequence

from litepqc.cores.mlkem.params import Q
from litepqc.sage_ref.sagemath import sage


def pack(numbers: Sequence[int], bits: int) -> bytes:
    """The first is lowest."""
    whole = sum(number << bits * k for k, number in enumerate(numbers))
    return whole.to_bytes(len(numbers) * bits // 8, "little")


def unpack(octets: bytes, bits: int) -> list[int]:
    whole = int.from_bytes(octets, "little")
    return [(whole >> start) % 2**bits for start in range(0, 8 * len(octets), bits)]


def compress(numbers: Sequence[int], bits: int) -> list[int]:
    return [_rescaled(number, Q, 2**bits) for number in numbers]


def decompress(numbers: Sequence[int], bits: int) -> list[int]:
    return [_rescaled(number, 2**bits, Q) for number in numbers]


def _rescaled(number: int, old: int, new: int) -> int:
    """The nearest point of a circle of `new` points to one of `old`. A half goes up."""
    return int((sage.QQ((number * new, old)) + sage.QQ((1, 2))).floor()) % new
