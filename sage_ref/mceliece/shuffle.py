"""The Fisher-Yates shuffle, with draws that are cut to the bits needed and dropped if too large."""

from collections.abc import Iterator

from litepqc.sage_ref.sagemath import sage


def shuffle(size: int, draws: Iterator[int]) -> list[int]:
    """The indices in the order of their picking, which is a product of transpositions reversed."""
    places = sage.identity_matrix(sage.GF(2), size, sparse=True)
    for last in reversed(range(size)):
        cut = (draw % 2 ** last.bit_length() for draw in draws)
        places.swap_rows(last, next(draw for draw in cut if draw <= last))
    return [int(row.nonzero_positions()[0]) for row in reversed(places.rows())]
