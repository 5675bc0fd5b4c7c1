"""The systematic and semi-systematic forms of a binary matrix."""

from collections.abc import Sequence

from litepqc.sage_ref.fields import SageObject, sage


def _matrix(rows: Sequence[int], columns: int) -> SageObject:
    result = sage.matrix(sage.GF(2), len(rows), columns)
    for i, row in enumerate(rows):
        for j, digit in enumerate(reversed(f"{row:b}")):
            if digit == "1":
                result[i, j] = 1
    return result


def pivot_columns(rows: Sequence[int], columns: int) -> list[int]:
    """The columns that are independent of those before them. Bit j of a row is column j."""
    return [int(column) for column in _matrix(rows, columns).pivots()]


def systematic_form(
    rows: Sequence[int], columns: int, mu: int, nu: int, semi_systematic: bool
) -> tuple[list[int], list[int]] | None:
    """The rows of T in the reduced matrix (I | T), and the window's `mu` pivots; or None.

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
    right = reduced.submatrix(col=height).str(rep_mapping={}, zero="0", plus_one="1")
    digits = (line.strip("[]").replace(" ", "") for line in right.splitlines())
    return [int(line[::-1], 2) for line in digits], [column - start for column in pivots[start:]]
