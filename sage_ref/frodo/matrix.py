"""The product at the heart of every operation."""

from collections.abc import Sequence

from litepqc.sage_ref.sagemath import sage

Rows = Sequence[Sequence[int]]


def product(rows: Rows, columns: Rows, error: Sequence[int]) -> list[int]:
    """One matrix times another, plus an error, modulo 2^16. The last two are lists, row by row."""
    ring = sage.Zmod(2**16)
    found = sage.matrix(ring, rows) * sage.matrix(ring, columns).T
    return list(map(int, (found + sage.matrix(ring, *found.dimensions(), list(error))).list()))
