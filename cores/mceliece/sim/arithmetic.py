"""Feeds for the cores that compute in a field. A polynomial has its constant term first."""

from collections.abc import Sequence

from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.decoding.fft import AdditiveFFT
from litepqc.cores.mceliece.decoding.syndrome import Syndrome
from litepqc.cores.mceliece.field import poly
from litepqc.cores.mceliece.field.gf import Field, Multiplier
from litepqc.cores.mceliece.field.gfm_systemizer import Systemizer
from litepqc.cores.mceliece.field.inverter import Inverter
from litepqc.cores.mceliece.gf2.reducer import Reducer
from litepqc.cores.mceliece.niederreiter.irreducible import Irreducible
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.sim.words import sliced, unsliced
from litepqc.cores.sim.checks import Integers, integers
from litepqc.cores.sim.feed import Feed, Words, pack, unpack

Elements = Feed[list[int]]


def as_given(words: Words) -> list[int]:
    return list(words["o"])


def _lowest_first(words: Words) -> list[int]:
    return list(reversed(words["o"]))


def _elements(what: str, field: Field, items: Integers, length: int | None = None) -> list[int]:
    return integers(what, items, 2**field.m, length)


def multiplier(field: Field, a: Integers, b: Integers) -> Elements:
    """The product of each pair."""
    left = _elements("a", field, a)
    right, core = _elements("b", field, b, len(left)), Multiplier(field)
    operands = [pack(core.i, a=x, b=y) for x, y in zip(left, right, strict=True)]
    return Feed(core, {"i": operands}, {"o": len(operands)}, as_given)


def inverter(field: Field, elements: Integers, *, pipelined: bool = True) -> Elements:
    """The inverse of each."""
    words = _elements("the elements", field, elements)
    return Feed(Inverter(field, pipelined), {"i": words}, {"o": len(words)}, as_given)


def poly_multiplier(
    code: Code, a: Integers, b: Integers, *, lanes: int = 2, karatsuba: bool = False
) -> Elements:
    """The product modulo F(y). The core squares `a` as it takes it, and then takes any other."""
    first, second = _elements("a", code.field, a, code.t), _elements("b", code.field, b, code.t)
    core = poly.Multiplier(code, lanes, karatsuba=karatsuba)
    shape = core.shape
    inputs = [
        pack(core.i, word=word, factor=k == 0, operand=1)
        for k, operand in enumerate([first] if first == second else [first, second])
        for word in sliced(code.field, operand, shape.lanes)
    ]

    def product(words: Words) -> list[int]:
        return unsliced(code.field, words["o"][-shape.words :], shape.lanes)[: code.t]

    return Feed(core, {"i": inputs}, {"o": len(inputs)}, product)


def gfm_systemizer(field: Field, columns: Sequence[Integers], *, lanes: int = 2) -> Elements:
    """The x in the form (I | x) of a matrix of t + 1 columns, or None."""
    t = len(columns) - 1
    matrix = [_elements("a column", field, column, t) for column in columns]
    core = Systemizer(field, t, lanes)
    words = [word for column in matrix for word in sliced(field, column, core.shape.lanes)]
    return Feed(core, {"i": words}, {"o": t}, as_given, failure="singular")


def gf2_systemizer(rows: Integers, columns: int, *, panel: int = 16, strip: int = 128) -> Elements:
    """The rows of T in the form (I | T) of a binary matrix, or None. Bit j is column j.

    A panel must be narrower than the matrix is high, so `panel` is halved until it is.
    """
    matrix = integers("the rows", rows, 2**columns)
    while panel > 2 and panel >= len(matrix):
        panel //= 2
    core = Reducer(len(matrix), columns, panel, strip)
    words = [row >> k & 2**panel - 1 for row in matrix for k in range(0, columns, panel)]

    def right_part(words: Words) -> list[int]:
        found = [0] * len(matrix)
        for part in (unpack(core.o, word) for word in words["o"]):
            found[part.row] |= part.data << part.strip * strip
        return [row % 2 ** (columns - len(matrix)) for row in found]

    counts = {"verdict": 1, "o": len(matrix) * core.geometry.right_strips}
    return Feed(core, {"i": words}, counts, right_part, verdict="verdict")


def irreducible(code: Code, beta: Integers, *, lanes: int = 2) -> Elements:
    """The t low coefficients of the minimal polynomial of `beta`, or None if it has fewer."""
    inputs = {"i": _elements("beta", code.field, beta, code.t)}
    return Feed(Irreducible(code, lanes), inputs, {"o": code.t}, _lowest_first, failure="failed")


def fft(field: Field, coefficients: Integers, *, lanes: int = 2) -> Elements:
    """The values at 0, 1, ..., q − 1 of the monic polynomial with these low coefficients."""
    highest_first = _elements("the coefficients", field, coefficients)[::-1]
    core = AdditiveFFT(field, len(highest_first), lanes)
    inputs, counts = {"i": highest_first}, {"o": 2**field.m // core.width}
    return Feed(core, inputs, counts, lambda words: unsliced(field, words["o"], core.width))


def syndrome(field: Field, goppa: Integers, alphas: Integers, *, lanes: int = 2) -> Elements:
    """The 2t syndromes of a word with ones at `alphas`. The core is given 1/g at each of them."""
    g, points = _elements("goppa", field, goppa), _elements("the alphas", field, alphas)
    core = Syndrome(field, len(g), lanes)
    scales = (field.inverse(field.evaluate([*g, 1], alpha)) for alpha in points)
    words = [pack(core.i, alpha=a, scale=s, bit=1) for a, s in zip(points, scales, strict=True)]
    closing = pack(core.i, alpha=1, scale=1, last=1)
    return Feed(core, {"i": [*words, closing]}, {"o": 2 * len(g)}, as_given)


def berlekamp_massey(field: Field, syndromes: Integers, *, lanes: int = 2) -> Elements:
    """The t low coefficients of the locator, from the 2t syndromes of at most t errors."""
    words = _elements("the syndromes", field, syndromes)
    t, odd = divmod(len(words), 2)
    if odd:
        raise ValueError(f"there must be an even number of syndromes, not {len(words)}")
    return Feed(BerlekampMassey(field, t, lanes), {"i": words}, {"o": t}, _lowest_first)
