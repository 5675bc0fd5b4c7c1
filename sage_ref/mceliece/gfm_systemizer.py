"""Linear systems over GF(2^m)."""

from collections.abc import Sequence

from litepqc.cores.mceliece.field.gf import Field
from litepqc.sage_ref.mceliece.fields import elements, galois_field, integers
from litepqc.sage_ref.sagemath import sage


def solve(field: Field, columns: Sequence[Sequence[int]]) -> list[int] | None:
    """The x that makes (I | x) the systematic form of a t × (t + 1) matrix, if it has one."""
    t = len(columns) - 1
    matrix = sage.matrix(galois_field(field), [elements(field, column) for column in columns])
    reduced = matrix.transpose().rref()
    return integers(reduced.column(t)) if reduced[:, :t].is_one() else None
