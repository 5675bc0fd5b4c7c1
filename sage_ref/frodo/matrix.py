"""The product at the heart of key generation."""

from litepqc.cores.frodo.params import SIDE
from litepqc.sage_ref.sagemath import sage


def public_matrix(a: list[int], transposed: list[int], error: list[int]) -> list[int]:
    """A·S + E modulo 2^16. Each is the list of its entries, row by row."""
    ring, n = sage.Zmod(2**16), len(error) // SIDE
    product = sage.matrix(ring, n, n, a) * sage.matrix(ring, SIDE, n, transposed).T
    return list(map(int, (product + sage.matrix(ring, n, SIDE, error)).list()))
