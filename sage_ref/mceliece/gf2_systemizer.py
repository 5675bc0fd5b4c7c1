"""The systematic and semi-systematic forms of a binary matrix."""

from collections.abc import Sequence

from litepqc.sage_ref.sagemath import SageObject, sage


def _matrix(rows: Sequence[int], columns: int) -> SageObject:
    bits = {str(bit): bit for bit in sage.GF(2)}
    digits = "".join(f"{row:0{columns}b}"[::-1] for row in rows)
    return sage.matrix(sage.GF(2), len(rows), columns, [bits[digit] for digit in digits])


def _rows(matrix: SageObject) -> list[int]:
    digits, width = "".join(["1" if bit else "0" for bit in matrix.list()]), matrix.ncols()
    return [int(digits[start : start + width][::-1], 2) for start in range(0, len(digits), width)]


def systematic_form(
    rows: Sequence[int], columns: int, mu: int, nu: int, semi_systematic: bool
) -> tuple[list[int], list[int]] | None:
    """The rows of T in the reduced matrix (I | T), and the window's `mu` pivots; or None.

    Bit j of a row is column j.

    The window begins at column `len(rows) - mu`, and pivots are counted from there. Column j of
    the window has changed places with column `pivots[j]`, for each j in turn.
    """
    height, start = len(rows), len(rows) - mu
    reduced = sage.copy(_matrix(rows, columns).echelon_form())
    pivots = [int(column) for column in reduced.pivots()]
    limit = start + (nu if semi_systematic else mu)
    if len(pivots) < height or pivots[:start] != list(range(start)) or pivots[-1] >= limit:
        return None
    for column in range(start, height):
        reduced.swap_columns(column, pivots[column])
    return _rows(reduced.submatrix(col=height)), [column - start for column in pivots[start:]]
