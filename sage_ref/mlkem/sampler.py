"""The public matrix and the noise, from their seeds."""

from hashlib import shake_128, shake_256
from itertools import count

from litepqc.cores.mlkem.params import COEFFICIENT_BITS, N, Q, packed_bytes
from litepqc.sage_ref.mlkem.packing import unpack

_BLOCK_BYTES = 168


def uniform(seed: bytes, row: int, column: int) -> list[int]:
    """The transform of that entry of the matrix: the first numbers of its stream below Q."""
    stream = shake_128(seed + bytes([column, row]))
    longer = (unpack(stream.digest(_BLOCK_BYTES * k), COEFFICIENT_BITS) for k in count(3))
    accepted = ([number for number in numbers if number < Q] for numbers in longer)
    return next(numbers[:N] for numbers in accepted if len(numbers) >= N)


def drawn(seed: bytes, number: int, largest: int) -> list[int]:
    return noise(shake_256(seed + bytes([number])).digest(packed_bytes(2 * largest)), largest)


def noise(stream: bytes, largest: int) -> list[int]:
    """Each coefficient is the count of ones in `largest` bits, less that in as many more."""
    ones = [bits.bit_count() for bits in unpack(stream, largest)]
    return [first - second for first, second in zip(ones[::2], ones[1::2], strict=True)]
