"""Blocks of the cores that draw an error and encrypt it."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from litepqc.cores.common.bits import ceil_div, cut, joined
from litepqc.cores.mceliece.encapsulator import Encapsulator
from litepqc.cores.mceliece.niederreiter.encryptor import Encryptor
from litepqc.cores.mceliece.niederreiter.fixed_weight import FixedWeight
from litepqc.cores.mceliece.params import Code, ParameterSet
from litepqc.cores.sim.block import Block, Ports, Source
from litepqc.soc.schemes.mceliece.blocks.common import Draw, modelled, on_one_stream
from litepqc.soc.schemes.mceliece.samples import draw_of


def _error(random: Random, code: Code) -> list[int]:
    return random.sample(range(code.n), code.t)


def _after_a_rejection(random: Random, code: Code) -> bytes:
    """The first draw has one position over and over."""
    return bytes(code.draw_bytes) + draw_of(code, _error(random, code))


def fixed_weight(code: Code) -> Block:
    t, n, spare = code.t, code.n, code.tau - code.t

    def draw(random: Random, values: Sequence[int]) -> bytes:
        """With random values after them, and noise in the bits that are ignored."""
        filled = [*values, *random.choices(range(code.q), k=code.tau - len(values))]
        return joined((x | random.getrandbits(16 - code.m) << code.m for x in filled), 2)

    def repeating(random: Random, gaps: range) -> bytes:
        good, gap = _error(random, code), random.choice(gaps)
        bad, first = good.copy(), random.randrange(t - gap)
        bad[first + gap] = bad[first]
        return draw(random, bad) + draw(random, good)

    def among_dropped(random: Random, kept: int) -> bytes:
        values = _error(random, code)[:kept] + random.choices(range(n, code.q), k=code.tau - kept)
        return draw(random, random.sample(values, code.tau))

    def answer(models: Any, i: Sequence[int]) -> Ports:  # noqa: ANN401
        draws = (bytes(i[k : k + code.draw_bytes]) for k in range(0, len(i), code.draw_bytes))
        errors = [models.fixed_weight(code, each) or [] for each in draws]
        return {"verdict": map(bool, errors), "o": [x for error in errors for x in error]}

    rare: dict[str, Draw] = {
        "a repeated position": partial(repeating, gaps=range(1, t)),
        "a position twice in a row": partial(repeating, gaps=range(1, 2)),
        "random draws": lambda r: r.randbytes(3 * code.draw_bytes),
        "the first and the last position": lambda r: draw(r, [n - 1, *range(t - 1)]),
    }
    if spare:
        rare |= {
            "one position too few in range": partial(among_dropped, kept=t - 1),
            "just enough positions in range": partial(among_dropped, kept=t),
            "the first value out of range": lambda r: draw(r, [n] * spare + _error(r, code)),
            "a repeat that is not needed": lambda r: draw(r, 2 * _error(r, code)),
        }
    return on_one_stream(
        partial(FixedWeight, code), partial(_after_a_rejection, code=code), answer, rare
    )


def _public_key(random: Random, code: Code, *, bad_padding: bool = False) -> list[int]:
    rows = [random.getrandbits(code.k) for _ in range(code.mt)]
    if bad_padding:
        row = random.choice([0, code.mt - 1, random.randrange(code.mt)])
        rows[row] |= 1 << random.randrange(code.k, 8 * code.row_bytes)
    return rows


def encryptor(code: Code, width: int) -> Block:
    t, mt, n, bits = code.t, code.mt, code.n, 8 * code.row_bytes
    size = ceil_div(bits, width) * width // 8

    def given(error: Callable[[Random], Sequence[int]], *, bad_padding: bool = False) -> Source:
        def inputs(random: Random) -> Ports:
            key = _public_key(random, code, bad_padding=bad_padding)
            rows = (row | random.getrandbits(8 * size - bits) << bits for row in key)
            return {"error": error(random), "public": cut(joined(rows, size), width // 8)}

        return inputs

    def answer(models: Any, inputs: Any) -> Ports:  # noqa: ANN401
        rows = [row % 2**bits for row in cut(joined(inputs["public"], width // 8), size)]
        bad_padding = any(row >> code.k for row in rows)
        return {"o": models.encryptor(code, rows, inputs["error"]), "bad_padding": [bad_padding]}

    usual = partial(_error, code=code)
    rare = {
        "an error in the first positions": given(lambda _: range(t)),
        "an error in the last positions": given(lambda _: range(n - t, n)),
        "an error on both sides of the identity's edge": given(lambda _: range(mt - t + 1, mt + 1)),
        "a repeated position": given(lambda r: [(error := usual(r))[-1], *error[1:]]),
    }
    if n < code.q:
        rare["positions out of range"] = given(lambda r: [n, code.q - 1, *usual(r)[2:]])
    if code.k < bits:
        rare["a padding bit in the key"] = given(usual, bad_padding=True)
    core = partial(Encryptor, code, width)
    return modelled(core, given(usual), answer, rare=rare, public=["public"])


def encapsulator(params: ParameterSet) -> Block:
    code = params.code

    def inputs(random: Random, *, rejection: bool = True, bad_padding: bool = False) -> Ports:
        key = joined(_public_key(random, code, bad_padding=bad_padding), code.row_bytes)
        draws = _after_a_rejection(random, code)
        return {"random": draws if rejection else draws[code.draw_bytes :], "public": key}

    def answer(models: Any, given: Any) -> Ports:  # noqa: ANN401
        sent = models.encapsulator(params, bytes(given["public"]), bytes(given["random"]))
        words = b"".join(sent) if sent else [None] * params.ciphertext_bytes
        return {"verdict": [sent is not None], "o": words}

    rare: dict[str, Source] = {"no rejected draw": partial(inputs, rejection=False)}
    if code.k % 8:
        rare["a padding bit in the key"] = partial(inputs, bad_padding=True)
    return modelled(partial(Encapsulator, params), inputs, answer, rare=rare, public=["public"])
