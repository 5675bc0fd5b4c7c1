"""Each block that works alone, with words to give it and the words that must come back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from hashlib import shake_256
from operator import xor
from random import Random
from typing import Any

from amaranth.lib import data

from litepqc.cores.common.health import WINDOW, HealthTests
from litepqc.cores.hashes.shake import Shake256
from litepqc.cores.mceliece.decoding.berlekamp_massey import BerlekampMassey
from litepqc.cores.mceliece.decoding.fft import AdditiveFFT
from litepqc.cores.mceliece.decoding.syndrome import Syndrome
from litepqc.cores.mceliece.encapsulator import Encapsulator
from litepqc.cores.mceliece.field import gf, gfm_systemizer, poly
from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.field.inverter import Inverter
from litepqc.cores.mceliece.gf2.reducer import Reducer
from litepqc.cores.mceliece.niederreiter.encryptor import Encryptor
from litepqc.cores.mceliece.niederreiter.fixed_weight import FixedWeight
from litepqc.cores.mceliece.niederreiter.irreducible import Irreducible
from litepqc.cores.mceliece.ordering.benes import Network
from litepqc.cores.mceliece.ordering.control_bits import ControlBits
from litepqc.cores.mceliece.ordering.shuffle import Shuffle
from litepqc.cores.mceliece.ordering.sort import Sorter
from litepqc.cores.mceliece.params import Code, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.schemes.mceliece.samples import (
    Message,
    extension,
    multiply,
    permutation,
    sliced,
    times_linear,
)


@dataclass(frozen=True)
class Trial:
    """The payloads of each stream of `core`, by its name, as integers.

    If `masks` has a list for an output, only those bits of each word are defined.
    """

    core: Any
    inputs: dict[str, Sequence[int]]
    outputs: dict[str, Sequence[int]]
    masks: dict[str, Sequence[int]] = field(default_factory=dict)

    def defined(self, name: str) -> Sequence[int]:
        return self.masks.get(name, [-1] * len(self.outputs[name]))


def _word(port: Any, **fields: int) -> int:  # noqa: ANN401 - a stream of any struct
    layout = data.Layout.cast(port.payload.shape())
    return sum(value << layout[name].offset for name, value in fields.items())


def _elements(field: Field, count: int, seed: int = 0) -> list[int]:
    return Random(seed).choices(range(2**field.m), k=count)


def multiplier(field: Field) -> Trial:
    core, a, b = gf.Multiplier(field), _elements(field, 100), _elements(field, 100, 1)
    operands = [_word(core.i, a=x, b=y) for x, y in zip(a, b, strict=True)]
    return Trial(core, {"i": operands}, {"o": list(map(field.multiply, a, b))})


def inverter(field: Field, *, pipelined: bool) -> Trial:
    a = [0, *_elements(field, 100)]
    return Trial(Inverter(field, pipelined), {"i": a}, {"o": list(map(field.inverse, a))})


def product(code: Code, lanes: int, *, karatsuba: bool, count: int = 2) -> Trial:
    """The first of `count` polynomials is squared, and is then the factor for the others."""
    field, core = code.field, poly.Multiplier(code, lanes, karatsuba=karatsuba)
    operands, lanes = [_elements(field, code.t, seed) for seed in range(count)], core.shape.lanes
    inputs = [
        _word(core.i, word=word, factor=k == 0, operand=1)
        for k, operand in enumerate(operands)
        for word in sliced(field, operand, lanes)
    ]
    results = [w for b in operands for w in sliced(field, multiply(code, operands[0], b), lanes)]
    mask = sliced(field, [code.q - 1] * code.t, lanes)
    return Trial(core, {"i": inputs}, {"o": results}, {"o": mask * count})


def equations(field: Field, t: int, lanes: int) -> Trial:
    """The matrix is (I | x) after random row operations."""
    random, x = Random(0), _elements(field, t)
    rows = [[int(j == k) for j in range(t)] + [x[k]] for k in range(t)]
    for _ in range(4 * t):
        (a, b), factor = random.sample(range(t), 2), random.getrandbits(field.m)
        rows[a] = [u ^ field.multiply(factor, v) for u, v in zip(rows[a], rows[b], strict=True)]
    core = gfm_systemizer.Systemizer(field, t, lanes)
    columns = (sliced(field, column, core.shape.lanes) for column in zip(*rows, strict=True))
    return Trial(core, {"i": [word for column in columns for word in column]}, {"o": x})


def reduction(rows: int, columns: int, panel: int = 16, strip: int = 128) -> Trial:
    """The matrix is (I | T) after random row operations."""
    random, core = Random(0), Reducer(rows, columns, panel, strip)
    right = [random.getrandbits(columns - rows) for _ in range(rows)]
    matrix = [row << rows | 1 << k for k, row in enumerate(right)]
    for _ in range(20 * rows):
        a, b = random.sample(range(rows), 2)
        matrix[a] ^= matrix[b]
    words = [row >> k & 2**panel - 1 for row in matrix for k in range(0, columns, panel)]

    parts: list[int] = []
    masks: list[int] = []
    for index, start in enumerate(range(0, columns - rows, strip)):
        used = 2 ** min(strip, columns - rows - start) - 1
        for k, row in enumerate(right):
            last = k == rows - 1 and index == core.geometry.right_strips - 1
            parts.append(_word(core.o, data=row >> start & used, row=k, strip=index, last=last))
            masks.append(~(2**strip - 1) | used)
    return Trial(core, {"i": words}, {"verdict": [1], "o": parts}, {"o": masks})


def fft(field: Field, t: int, lanes: int) -> Trial:
    core, coefficients = AdditiveFFT(field, t, lanes), _elements(field, t)
    values = [
        reduce(lambda value, c, x=x: field.multiply(value, x) ^ c, coefficients, 1)
        for x in range(2**field.m)
    ]
    return Trial(core, {"i": coefficients}, {"o": sliced(field, values, core.width)})


def sort(index_bits: int, stages: int) -> Trial:
    keys = Random(0).sample(range(2**32), 2**index_bits)
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return Trial(Sorter(index_bits, stages=stages), {"i": keys}, {"o": order})


def shuffle(index_bits: int) -> Trial:
    random, left = Random(0), list(range(2**index_bits))
    draws: list[int] = []
    picks: list[int] = []
    while left:
        draws.append(random.getrandbits(index_bits))
        if (draw := draws[-1] % 2 ** (len(left) - 1).bit_length()) < len(left):
            left[draw], left[-1] = left[-1], left[draw]
            picks.append(left.pop())
    return Trial(Shuffle(index_bits), {"i": draws}, {"o": picks})


def _power_sums(field: Field, t: int) -> tuple[list[int], list[int], list[int]]:
    """t points, a scale for each, and the 2t sums of scale² × point^j."""
    random, nonzero = Random(0), range(1, 2**field.m)
    points, scales = random.sample(nonzero, t), random.choices(nonzero, k=t)
    terms = list(map(field.multiply, scales, scales))
    sums: list[int] = []
    for _ in range(2 * t):
        sums.append(reduce(xor, terms))
        terms = list(map(field.multiply, terms, points))
    return points, scales, sums


def syndromes(field: Field, t: int, lanes: int) -> Trial:
    core, (points, scales, sums) = Syndrome(field, t, lanes), _power_sums(field, t)
    words = [_word(core.i, alpha=a, scale=s, bit=1) for a, s in zip(points, scales, strict=True)]
    return Trial(core, {"i": [*words, _word(core.i, alpha=1, scale=1, last=1)]}, {"o": sums})


def locator(field: Field, t: int, lanes: int) -> Trial:
    points, _, sums = _power_sums(field, t)
    _, *low = reduce(lambda product, root: times_linear(field, product, root), points, [1])
    return Trial(BerlekampMassey(field, t, lanes), {"i": sums}, {"o": low})


def minimal_polynomial(code: Code, lanes: int) -> Trial:
    """That of y + c is F(x + c)."""
    c, g = code.q // 3, [1]
    for coefficient in reversed(extension(code)):
        g = times_linear(code.field, g, c)
        g[-1] ^= coefficient
    return Trial(Irreducible(code, lanes), {"i": [c, 1, *[0] * (code.t - 2)]}, {"o": g[1:]})


def network(m: int, lanes: int) -> Trial:
    control = Random(0).randbytes((2 * m - 1) * 2**m // 16)
    return Trial(Network(m, lanes), {"i": control}, {"o": permutation(m, control)})


def control_bits(m: int) -> Trial:
    """Any bits are the standard's for their permutation, if the first m − 1 layers are zero."""
    core, size = ControlBits(m), 2**m // 16
    control = bytes((m - 1) * size) + Random(0).randbytes(m * size)
    layers = sorted(range(2 * m - 1), key=lambda layer: min(layer, 2 * m - 2 - layer))
    offsets = [layer * size + k for layer in layers for k in range(size)]
    words = [_word(core.o, offset=k, data=control[k], last=k == offsets[-1]) for k in offsets]
    return Trial(core, {"i": permutation(m, control)}, {"o": words})


def shake(*, serial: bool) -> Trial:
    core, message = Shake256(serial), Random(0).randbytes(200)
    words = _cut(shake_256(message).digest(200), 4)
    return Trial(core, {"i": [*message, _word(core.i, end=1)]}, {"o": words})


def health_tests() -> Trial:
    noise = Random(0).randbytes(WINDOW // 4)
    samples = [byte >> k & 1 for byte in noise for k in range(8)]
    return Trial(HealthTests(), {"i": samples}, {"o": noise[WINDOW // 8 :]})


def fixed_weight(params: ParameterSet) -> Trial:
    """The first draw has one position over and over."""
    sent = Message.made_up(params)
    draws = bytes(len(sent.draw)) + sent.draw
    return Trial(FixedWeight(params.code), {"i": draws}, {"verdict": [0, 1], "o": sent.positions})


def encryption(params: ParameterSet, width: int) -> Trial:
    core, sent = Encryptor(params.code, width), Message.made_up(params)
    key = [word for row in sent.rows for word in _cut(row, width // 8)]
    return Trial(core, {"error": sent.positions, "public": key}, {"o": sent.syndrome})


def encapsulation(params: ParameterSet) -> Trial:
    core, sent = Encapsulator(params), Message.made_up(params)
    draws, key = bytes(len(sent.draw)) + sent.draw, b"".join(sent.rows)
    answer = sent.ciphertext + sent.secret
    return Trial(core, {"random": draws, "public": key}, {"verdict": [1], "o": answer})


def _cut(octets: bytes, size: int) -> list[int]:
    return [int.from_bytes(octets[k : k + size], "little") for k in range(0, len(octets), size)]


def blocks(params: ParameterSet, profile: Profile) -> dict[str, Callable[[], Trial]]:
    """By the names that users give, each as wide as `profile` has it in an engine."""
    code, field, t, m = params.code, params.code.field, params.code.t, params.code.m
    return {
        "encapsulator": lambda: encapsulation(params),
        "multiplier": lambda: multiplier(field),
        "inverter": lambda: inverter(field, pipelined=profile.fft_lanes > 1),
        "poly_multiplier": lambda: product(code, profile.goppa_lanes, karatsuba=False),
        "karatsuba": lambda: product(code, max(profile.goppa_lanes, 2), karatsuba=True),
        "gfm_systemizer": lambda: equations(field, t, profile.goppa_lanes),
        "gf2_systemizer": lambda: reduction(code.mt, code.n, profile.panel, profile.strip),
        "irreducible": lambda: minimal_polynomial(code, profile.goppa_lanes),
        "fft": lambda: fft(field, t, profile.fft_lanes),
        "sorter": lambda: sort(m, profile.sort_stages),
        "shuffle": lambda: shuffle(m),
        "control_bits": lambda: control_bits(m),
        "benes": lambda: network(m, profile.benes_lanes),
        "fixed_weight": lambda: fixed_weight(params),
        "encryptor": lambda: encryption(params, profile.port_width),
        "syndrome": lambda: syndromes(field, t, profile.syndrome_lanes),
        "berlekamp_massey": lambda: locator(field, t, profile.locator_lanes),
        "shake256": lambda: shake(serial=profile.serial_keccak),
        "health_tests": health_tests,
    }
