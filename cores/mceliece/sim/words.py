"""Conversions between lists of elements and the bit-sliced words of `gf_vector`."""

from collections.abc import Sequence

from litepqc.cores.mceliece.field.gf import Field


def sliced(field: Field, elements: Sequence[int], lanes: int) -> list[int]:
    """The bit-sliced words of a vector, with zeros after its end."""
    parts = (elements[k : k + lanes] for k in range(0, len(elements), lanes))
    return [
        sum((x >> k & 1) << k * lanes + j for k in range(field.m) for j, x in enumerate(part))
        for part in parts
    ]


def unsliced(field: Field, words: Sequence[int], lanes: int) -> list[int]:
    """The elements in each lane of each word."""
    return [
        sum((word >> k * lanes + j & 1) << k for k in range(field.m))
        for word in words
        for j in range(lanes)
    ]
