"""The standard's MatGen, FixedWeight, Encode and Decode.

An error vector is a list of positions. A row of a matrix is an integer whose bit j is column j.
"""

from collections.abc import Iterable, Sequence

from litepqc.cores.mceliece.params import Code
from litepqc.sage_ref.mceliece.berlekamp_massey import locator
from litepqc.sage_ref.mceliece.fields import elements, integers, polynomial
from litepqc.sage_ref.mceliece.gf2_systemizer import systematic_form
from litepqc.sage_ref.mceliece.private_key import columns
from litepqc.sage_ref.mceliece.syndrome import syndromes


def words(data: bytes, size: int, bits: int) -> list[int]:
    """The low `bits` of each little-endian word of `size` bytes."""
    starts = range(0, len(data), size)
    return [int.from_bytes(data[start : start + size], "little") % 2**bits for start in starts]


def support(code: Code, pi: Sequence[int]) -> list[int]:
    """α_0 to α_(n−1): the first entries of the field ordering, with their bits reversed."""
    return [int(f"{entry:0{code.m}b}"[::-1], 2) for entry in pi[: code.n]]


def parity_checks(code: Code, goppa: Sequence[int], alphas: Sequence[int]) -> list[int]:
    """The mt rows of the binary matrix with bit b of α_j^i / g(α_j) in row im + b, column j."""
    g, points = polynomial(code.field, [*goppa, 1]), elements(code.field, alphas)
    entries, rows = [1 / g(alpha) for alpha in points], []
    binary = [f"{value:0{code.m}b}" for value in range(code.q)]
    for _ in range(code.t):
        digits = "".join([binary[entry] for entry in reversed(integers(entries))])
        rows += [int(digits[code.m - 1 - b :: code.m], 2) for b in range(code.m)]
        entries = [entry * alpha for entry, alpha in zip(entries, points, strict=True)]
    return rows


def matgen(
    code: Code, goppa: Sequence[int], pi: Sequence[int], semi_systematic: bool
) -> tuple[list[int], list[int], list[int]] | None:
    """The rows of T, the window's pivots, and π after their swaps; or None if there is no form."""
    checks = parity_checks(code, goppa, support(code, pi))
    form = systematic_form(checks, code.n, code.mu, code.nu, semi_systematic)
    if form is None:
        return None
    rows, pivots = form
    swapped, start = list(pi), code.mt - code.mu
    for j, pivot in enumerate(pivots):
        swapped[start + j], swapped[start + pivot] = swapped[start + pivot], swapped[start + j]
    return rows, pivots, swapped


def fixed_weight(code: Code, draw: bytes) -> list[int] | None:
    """The t positions that one draw gives, in the order drawn, or None if it is rejected."""
    if len(draw) != code.draw_bytes:
        raise ValueError(f"the draw has {len(draw)} bytes; expected {code.draw_bytes}")
    positions = [value for value in words(draw, 2, code.m) if value < code.n][: code.t]
    return positions if len(set(positions)) == code.t else None


def error_vector(code: Code, positions: Iterable[int]) -> bytes:
    """e as ⌈n/8⌉ bytes. Positions from n up are not part of it."""
    return sum(1 << i for i in set(positions) if i < code.n).to_bytes(code.error_bytes, "little")


def encode(code: Code, rows: Sequence[int], positions: Iterable[int]) -> bytes:
    """C = (I | T)·e, from the rows of T."""
    e = int.from_bytes(error_vector(code, positions), "little")
    bits = (((1 << i | row << code.mt) & e).bit_count() % 2 for i, row in enumerate(rows))
    return sum(bit << i for i, bit in enumerate(bits)).to_bytes(code.syndrome_bytes, "little")


def decode(
    code: Code, goppa: Sequence[int], pi: Sequence[int], ciphertext: bytes
) -> list[int] | None:
    """The ascending positions of the e of weight t that encodes to `ciphertext`, or None."""
    alphas, v = support(code, pi), int.from_bytes(ciphertext, "little")
    received = syndromes(code.field, goppa, (alphas[i] for i in range(code.mt) if v >> i & 1))
    sigma = polynomial(code.field, [*locator(code.field, received), 1])
    positions = [i for i, alpha in enumerate(elements(code.field, alphas)) if not sigma(alpha)]
    found = syndromes(code.field, goppa, (alphas[i] for i in positions))
    used = columns(code.field, goppa, [pi[i] for i in (*range(code.mt), *positions)])
    is_sound = all(scale for _, scale in used)  # No g of a real key has a root.
    return positions if len(positions) == code.t and found == received and is_sound else None
