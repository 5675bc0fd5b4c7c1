"""Blocks of the cores that compute in a field."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, product
from operator import xor
from random import Random
from typing import Any

from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.decoding.fft import AdditiveFFT, values_per_word
from litepqc.cores.mceliece.decoding.syndrome import Syndrome
from litepqc.cores.mceliece.field import poly
from litepqc.cores.mceliece.field.gf import Field, Multiplier
from litepqc.cores.mceliece.field.gf_vector import Shape
from litepqc.cores.mceliece.field.gfm_systemizer import Systemizer
from litepqc.cores.mceliece.field.inverter import Inverter
from litepqc.cores.mceliece.niederreiter.irreducible import Irreducible
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.sim.words import sliced, unsliced
from litepqc.cores.sim.block import Block, Ports
from litepqc.cores.sim.ports import Partial, Word
from litepqc.soc.schemes.mceliece import plain_model
from litepqc.soc.schemes.mceliece.blocks.common import Draw, elements, nonzero, on_one_stream

Vectors = Sequence[Sequence[int]]


def multiplier(field: Field) -> Block:
    def pairs(a: Sequence[int], b: Sequence[int]) -> list[Word]:
        return [{"a": x, "b": y} for x, y in zip(a, b, strict=True)]

    extremes = list(product((0, 1, 2 ** (field.m - 1), 2**field.m - 1), repeat=2))
    return on_one_stream(
        partial(Multiplier, field),
        lambda random: pairs(elements(random, field, 100), elements(random, field, 100)),
        lambda models, i: {"o": models.multiplier(field, *([x[k] for x in i] for k in "ab"))},
        {"zeros and ones": lambda _: pairs(*zip(*extremes, strict=True))},
    )


def inverter(field: Field, *, pipelined: bool) -> Block:
    return on_one_stream(
        partial(Inverter, field, pipelined),
        lambda random: [0, *elements(random, field, 100)],
        lambda models, i: {"o": models.inverter(field, i)},
        {"zeros and ones": lambda _: [1, 0, 0, 2**field.m - 1]},
    )


def _to_words(random: Random, shape: Shape, vector: Sequence[int]) -> list[int]:
    """The padding is random, since it must make no difference."""
    padding = elements(random, shape.field, -shape.length % shape.lanes)
    return sliced(shape.field, [*vector, *padding], shape.lanes)


def _from_words(shape: Shape, words: Sequence[int]) -> Vectors:
    each = (words[k : k + shape.words] for k in range(0, len(words), shape.words))
    return [unsliced(shape.field, part, shape.lanes)[: shape.length] for part in each]


def poly_multiplier(code: Code, lanes: int, *, karatsuba: bool) -> Block:
    shape = Shape(code.field, code.t, lanes)
    defined = sliced(code.field, [code.q - 1] * code.t, shape.lanes)

    def given(roles: Sequence[tuple[int, int]], choices: Sequence[int] = range(code.q)) -> Draw:
        """A polynomial for each role, which says whether it is the factor and the operand."""
        return lambda random: [
            {"word": word, "factor": factor, "operand": operand}
            for factor, operand in roles
            for word in _to_words(random, shape, random.choices(choices, k=code.t))
        ]

    def answer(models: Any, i: Sequence[Any]) -> Ports:  # noqa: ANN401
        kept, words = dict[str, Sequence[int]](), list[Word]()
        polynomials = _from_words(shape, [word["word"] for word in i])
        for polynomial, roles in zip(polynomials, i[:: shape.words], strict=True):
            kept |= {role: polynomial for role in ("factor", "operand") if roles[role]}
            found = models.poly_multiplier(code, kept["factor"], kept["operand"])
            words += map(Partial, sliced(code.field, found, shape.lanes), defined)
        return {"o": words}

    rare = {
        "a square alone": given([(1, 1)]),
        "a new factor": given([(1, 1), (1, 0), (0, 0), (0, 1)]),
        "zeros and ones": given([(1, 1), (0, 1)], (0, 1, code.q - 1)),
    }
    core = partial(poly.Multiplier, code, lanes, karatsuba=karatsuba)
    return on_one_stream(core, given([(1, 1), (0, 1)]), answer, rare)


def gfm_systemizer(field: Field, t: int, lanes: int) -> Block:
    shape = Shape(field, t, lanes)

    def dense(random: Random, count: int = t + 1) -> list[list[int]]:
        return [elements(random, field, t) for _ in range(count)]

    def scattered(random: Random, rows: Sequence[int]) -> Vectors:
        units = zip(rows, nonzero(random, field, t), strict=True)
        return [[x * (k == row) for k in range(t)] for row, x in units] + dense(random, 1)

    def repeating(random: Random) -> Vectors:
        columns = dense(random)
        return [*columns[: t - 1], columns[0], columns[t]]

    def words(matrix: Callable[[Random], Vectors]) -> Draw:
        return lambda r: [word for column in matrix(r) for word in _to_words(r, shape, column)]

    def answer(models: Any, i: Sequence[int]) -> Ports:  # noqa: ANN401
        x = models.gfm_systemizer(field, _from_words(shape, i))
        return {"o": x or [None] * t, "singular": [x is None]}

    rare: dict[str, Callable[[Random], Vectors]] = {
        "a first column of zeros": lambda r: [[0] * t, *dense(r, t)],
        "a diagonal matrix": lambda r: scattered(r, range(t)),
        "a repeated last column": repeating,
        "pivots off the diagonal": lambda r: scattered(r, r.sample(range(t), t)),
        "a row of zeros": lambda r: [[0, *column[1:]] for column in dense(r)],
        "a binary matrix": lambda r: [r.choices((0, 1), k=t) for _ in range(t + 1)],
    }
    draws = {name: words(matrix) for name, matrix in rare.items()}
    return on_one_stream(partial(Systemizer, field, t, lanes), words(dense), answer, draws)


def irreducible(code: Code, lanes: int) -> Block:
    usual = partial(elements, field=code.field, count=code.t)

    def in_a_subfield(random: Random) -> Sequence[int]:
        """The trace of a random element in the largest one."""
        degree = max(d for d in range(1, code.t) if code.t % d == 0)
        power = trace = usual(random)
        for k in range(1, code.m * (code.t - degree) + 1):
            power = plain_model.poly_multiplier(code, power, power)
            trace = trace if k % (code.m * degree) else list(map(xor, trace, power))
        return trace

    def answer(models: Any, beta: Sequence[int]) -> Ports:  # noqa: ANN401
        g = models.irreducible(code, beta)
        return {"o": g[::-1] if g else [None] * code.t, "failed": [g is None]}

    rare: dict[str, Draw] = {
        "a constant": lambda r: [r.randrange(1, code.q)] + [0] * (code.t - 1),
        "the root of F(y)": lambda _: [0, 1] + [0] * (code.t - 2),
        "an element of a subfield": in_a_subfield,
        "no linear term": lambda r: [x * (k != 1) for k, x in enumerate(usual(r))],
        "zero": lambda _: [0] * code.t,
    }
    return on_one_stream(partial(Irreducible, code, lanes), usual, answer, rare)


def fft(field: Field, t: int, lanes: int) -> Block:
    width = values_per_word(t, lanes)
    return on_one_stream(
        partial(AdditiveFFT, field, t, lanes),
        lambda random: elements(random, field, t),
        lambda models, i: {"o": sliced(field, models.fft(field, i[::-1]), width)},
        {"zeros": lambda _: [0] * t, "ones": lambda _: [2**field.m - 1] * t},
    )


def syndrome(field: Field, t: int, lanes: int) -> Block:
    """All its trials have the same g."""
    goppa, points = elements(Random(0), field, t), range(2**field.m)

    def word(alphas: Sequence[int], bits: Sequence[int], *, check: bool = False) -> list[Word]:
        scales = plain_model.inverter(field, plain_model.values(field, goppa, alphas))
        return [
            {"alpha": alpha, "scale": scale, "bit": bit, "last": k == len(bits), "check": check}
            for k, (alpha, scale, bit) in enumerate(zip(alphas, scales, bits, strict=True), 1)
        ]

    def any_word(random: Random, *, check: bool = False) -> list[Word]:
        length = random.randint(1, field.m * t)
        return word(random.sample(points, length), random.choices((0, 1), k=length), check=check)

    def answer(models: Any, i: Sequence[Any]) -> Ports:  # noqa: ANN401
        sums, zeros = list[int](), list[bool]()
        for start, stop in pairwise([0, *(k for k, x in enumerate(i, 1) if x["last"])]):
            found = models.syndrome(field, goppa, [x["alpha"] for x in i[start:stop] if x["bit"]])
            if i[start]["check"]:
                zeros += [square == 0 for square in found[::2]]  # S_2j is the square of check j.
            else:
                sums += found
        return {"o": sums, "zeros": zeros}

    rare: dict[str, Draw] = {
        "a word of any length": any_word,
        "a check": partial(any_word, check=True),
        "a check that passes": lambda r: word(2 * r.sample(points, t), [1] * 2 * t, check=True),
        "the element 0": lambda _: word([0], [1]) + word([0], [1], check=True),
        "words and checks in a row": lambda r: [
            position for check in (0, 1, 1, 0, 0) for position in any_word(r, check=bool(check))
        ],
    }
    return on_one_stream(
        partial(Syndrome, field, t, lanes),
        lambda random: word([*random.sample(points, t), 1], [1] * t + [0]),
        answer,
        rare,
    )


def berlekamp_massey(field: Field, t: int, lanes: int) -> Block:
    def error(random: Random, weight: int = t, zeros: int = 0) -> list[int]:
        points = [0] * zeros + random.sample(range(1, 2**field.m), weight - zeros)
        return plain_model.power_sums(field, points, nonzero(random, field, weight), 2 * t)

    def after_zeros(random: Random, counts: range) -> list[int]:
        zeros = random.choice(counts)
        return [0] * zeros + nonzero(random, field, 2 * t - zeros)

    def foreseen(random: Random) -> list[int]:
        """It keeps to a shorter recurrence for a while, and then leaves it."""
        weight = random.randrange(1, t)
        kept = random.randint(2 * weight + 1, t + weight)
        return error(random, weight)[:kept] + elements(random, field, 2 * t - kept)

    def answer(models: Any, sums: Sequence[int]) -> Ports:  # noqa: ANN401
        length = plain_model.recurrence(field, sums)[1]
        locator = models.berlekamp_massey(field, sums)[::-1] if length <= t else [None] * t
        return {"o": locator, "short": [length != t]}

    rare: dict[str, Draw] = {
        "zero discrepancies at first": partial(after_zeros, counts=range(1, t)),
        "an error of a lower weight": lambda r: error(r, r.randrange(1, t)),
        "a recurrence that is too long": partial(after_zeros, counts=range(t, 2 * t)),
        "an error at the element 0": lambda r: error(r, r.randint(1, t), zeros=1),
        "zero discrepancies later on": foreseen,
        "no error": lambda _: [0] * 2 * t,
        "binary syndromes": lambda r: r.choices((0, 1), k=2 * t),
    }
    return on_one_stream(partial(BerlekampMassey, field, t, lanes), error, answer, rare)
