"""Checks of a feed's input. A core would cut a wide word, and wait for a missing one."""

from collections.abc import Iterable, Sized
from operator import index
from typing import SupportsIndex

Integers = Iterable[SupportsIndex]
"""Python's, NumPy's or Sage's."""


def check_length(what: str, items: Sized, length: int) -> None:
    if len(items) != length:
        raise ValueError(f"{what} must have {length} items, not {len(items)}")


def integers(what: str, items: Integers, bound: int, length: int | None = None) -> list[int]:
    """`items` as plain integers, which must be below `bound`."""
    found = list(map(index, items))
    if length is not None:
        check_length(what, found, length)
    if wrong := [item for item in found if not 0 <= item < bound]:
        raise ValueError(f"{what} must lie between 0 and {bound - 1:#x}, unlike {wrong[0]:#x}")
    return found


def distinct(what: str, items: Integers, bound: int, length: int) -> list[int]:
    found = integers(what, items, bound, length)
    if len(set(found)) < length:
        raise ValueError(f"{what} must have no item twice")
    return found
