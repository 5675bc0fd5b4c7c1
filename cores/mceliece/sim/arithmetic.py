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
from litepqc.cores.mceliece.sim.words import check_length, sliced, unsliced
from litepqc.cores.sim.feed import Feed, Words, pack, unpack

Elements = Feed[list[int]]


def as_given(words: Words) -> list[int]:
    return list(words["o"])


def _lowest_first(words: Words) -> list[int]:
    return list(reversed(words["o"]))


def multiplier(field: Field, a: Sequence[int], b: Sequence[int]) -> Elements:
    """The product of each pair."""
    check_length("b", b, len(a))
    core = Multiplier(field)
    operands = [pack(core.i, a=x, b=y) for x, y in zip(a, b, strict=True)]
    return Feed(core, {"i": operands}, {"o": len(a)}, as_given)


def inverter(field: Field, elements: Sequence[int], *, pipelined: bool = True) -> Elements:
    """The inverse of each."""
    return Feed(Inverter(field, pipelined), {"i": elements}, {"o": len(elements)}, as_given)


def poly_multiplier(
    code: Code, a: Sequence[int], b: Sequence[int], *, lanes: int = 2, karatsuba: bool = False
) -> Elements:
    """The product modulo F(y). The core squares `a` as it takes it, and then takes any other."""
    check_length("a", a, code.t)
    check_length("b", b, code.t)
    core, operands = poly.Multiplier(code, lanes, karatsuba=karatsuba), [a] if a == b else [a, b]
    shape = core.shape
    inputs = [
        pack(core.i, word=word, factor=k == 0, operand=1)
        for k, operand in enumerate(operands)
        for word in sliced(code.field, operand, shape.lanes)
    ]

    def product(words: Words) -> list[int]:
        return unsliced(code.field, words["o"][-shape.words :], shape.lanes)[: code.t]

    return Feed(core, {"i": inputs}, {"o": len(inputs)}, product)


def gfm_systemizer(field: Field, columns: Sequence[Sequence[int]], *, lanes: int = 2) -> Elements:
    """The x in the form (I | x) of a matrix of t + 1 columns, or None."""
    core, t = Systemizer(field, len(columns) - 1, lanes), len(columns) - 1
    for column in columns:
        check_length("a column", column, t)
    words = [word for column in columns for word in sliced(field, column, core.shape.lanes)]
    return Feed(core, {"i": words}, {"o": t}, as_given, failure="singular")


def gf2_systemizer(
    rows: Sequence[int], columns: int, *, panel: int = 16, strip: int = 128
) -> Feed[list[int]]:
    """The rows of T in the form (I | T) of a binary matrix, or None. Bit j is column j."""
    core = Reducer(len(rows), columns, panel, strip)
    words = [row >> k & 2**panel - 1 for row in rows for k in range(0, columns, panel)]

    def right_part(words: Words) -> list[int]:
        found = [0] * len(rows)
        for part in (unpack(core.o, word) for word in words["o"]):
            found[part.row] |= part.data << part.strip * strip
        return [row % 2 ** (columns - len(rows)) for row in found]

    counts = {"verdict": 1, "o": len(rows) * core.geometry.right_strips}
    return Feed(core, {"i": words}, counts, right_part, verdict="verdict")


def irreducible(code: Code, beta: Sequence[int], *, lanes: int = 2) -> Elements:
    """The t low coefficients of the minimal polynomial of `beta`, or None if it has fewer."""
    check_length("beta", beta, code.t)
    core = Irreducible(code, lanes)
    return Feed(core, {"i": beta}, {"o": code.t}, _lowest_first, failure="failed")


def fft(field: Field, coefficients: Sequence[int], *, lanes: int = 2) -> Elements:
    """The values at 0, 1, ..., q − 1 of the monic polynomial with these low coefficients."""
    core = AdditiveFFT(field, len(coefficients), lanes)
    inputs, counts = {"i": coefficients[::-1]}, {"o": 2**field.m // core.width}
    return Feed(core, inputs, counts, lambda words: unsliced(field, words["o"], core.width))


def syndrome(
    field: Field, goppa: Sequence[int], alphas: Sequence[int], *, lanes: int = 2
) -> Elements:
    """The 2t syndromes of a word with ones at `alphas`. The core is given 1/g at each of them."""
    core = Syndrome(field, len(goppa), lanes)
    scales = (field.inverse(field.evaluate([*goppa, 1], alpha)) for alpha in alphas)
    words = [pack(core.i, alpha=a, scale=s, bit=1) for a, s in zip(alphas, scales, strict=True)]
    closing = pack(core.i, alpha=1, scale=1, last=1)
    return Feed(core, {"i": [*words, closing]}, {"o": 2 * len(goppa)}, as_given)


def berlekamp_massey(field: Field, syndromes: Sequence[int], *, lanes: int = 2) -> Elements:
    """The t low coefficients of the locator, from 2t syndromes."""
    t = len(syndromes) // 2
    check_length("the syndromes", syndromes, 2 * t)
    return Feed(BerlekampMassey(field, t, lanes), {"i": syndromes}, {"o": t}, _lowest_first)
