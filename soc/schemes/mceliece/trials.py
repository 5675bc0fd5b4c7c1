"""A trial of each core that works alone, on inputs that are drawn from `random`.

Where plain arithmetic is slow, the inputs are `easy` ones that are made from their answers. Without
`easy` they are any that the core takes, and the trial's plain answer is then not theirs.
"""

from collections.abc import Sequence
from functools import reduce
from hashlib import shake_256
from importlib import import_module
from operator import xor
from random import Random
from typing import Any

from litepqc.cores.common.bits import cut
from litepqc.cores.common.health import WINDOW
from litepqc.cores.mceliece import sim
from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import Code, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.mceliece.sim.words import sliced
from litepqc.cores.sim.feed import Words, pack
from litepqc.cores.sim.trial import Trial
from litepqc.soc.schemes.mceliece import samples
from litepqc.soc.schemes.mceliece.samples import Message


def models() -> Any:  # noqa: ANN401
    """Importing them takes seconds, and needs Sage."""
    return import_module("litepqc.sage_ref.mceliece.blocks")


def _elements(random: Random, field: Field, count: int) -> list[int]:
    return random.choices(range(2**field.m), k=count)


def multiplier(random: Random, field: Field) -> Trial:
    a, b = _elements(random, field, 100), _elements(random, field, 100)
    return Trial(
        sim.multiplier(field, a, b),
        lambda: {"o": list(map(field.multiply, a, b))},
        lambda: models().multiplier(field, a, b),
    )


def inverter(random: Random, field: Field, *, pipelined: bool) -> Trial:
    a = [0, *_elements(random, field, 100)]
    return Trial(
        sim.inverter(field, a, pipelined=pipelined),
        lambda: {"o": list(map(field.inverse, a))},
        lambda: models().inverter(field, a),
    )


def product(random: Random, code: Code, lanes: int, *, karatsuba: bool, count: int = 2) -> Trial:
    """With a `count` of 1, a polynomial is only squared."""
    a = _elements(random, code.field, code.t)
    operands = [a, [a[0] ^ 1, *_elements(random, code.field, code.t - 1)]][:count]
    feed = sim.poly_multiplier(code, a, operands[-1], lanes=lanes, karatsuba=karatsuba)

    def words(vectors: Sequence[Sequence[int]]) -> Words:
        return {"o": [w for v in vectors for w in sliced(code.field, v, feed.core.shape.lanes)]}

    return Trial(
        feed,
        lambda: words([samples.multiply(code, a, b) for b in operands]),
        lambda: models().poly_multiplier(code, a, operands[-1]),
        masks=words([[code.q - 1] * code.t] * count),
    )


def equations(random: Random, field: Field, t: int, lanes: int) -> Trial:
    """The matrix is (I | x) after random row operations."""
    x = _elements(random, field, t)
    rows = [[int(j == k) for j in range(t)] + [x[k]] for k in range(t)]
    for _ in range(4 * t):
        (a, b), factor = random.sample(range(t), 2), random.getrandbits(field.m)
        rows[a] = [u ^ field.multiply(factor, v) for u, v in zip(rows[a], rows[b], strict=True)]
    columns = list(zip(*rows, strict=True))
    feed = sim.gfm_systemizer(field, columns, lanes=lanes)
    return Trial(feed, lambda: {"o": x}, lambda: models().gfm_systemizer(field, columns))


def reduction(random: Random, rows: int, columns: int, panel: int = 16, strip: int = 128) -> Trial:
    """The matrix is (I | T) after random row operations."""
    right = [random.getrandbits(columns - rows) for _ in range(rows)]
    matrix = [row << rows | 1 << k for k, row in enumerate(right)]
    for _ in range(20 * rows):
        a, b = random.sample(range(rows), 2)
        matrix[a] ^= matrix[b]
    feed = sim.gf2_systemizer(matrix, columns, panel=panel, strip=strip)

    parts: list[int] = []
    masks: list[int] = []
    for index, start in enumerate(range(0, columns - rows, strip)):
        used = 2 ** min(strip, columns - rows - start) - 1
        for k, row in enumerate(right):
            last = k == rows - 1 and index == feed.core.geometry.right_strips - 1
            parts.append(pack(feed.core.o, data=row >> start & used, row=k, strip=index, last=last))
            masks.append(~(2**strip - 1) | used)
    return Trial(
        feed,
        lambda: {"verdict": [1], "o": parts},
        lambda: models().gf2_systemizer(matrix, columns),
        masks={"o": masks},
    )


def fft(random: Random, field: Field, t: int, lanes: int) -> Trial:
    coefficients = _elements(random, field, t)
    feed = sim.fft(field, coefficients, lanes=lanes)

    def answer() -> Words:
        values = [field.evaluate([*coefficients, 1], x) for x in range(2**field.m)]
        return {"o": sliced(field, values, feed.core.width)}

    return Trial(feed, answer, lambda: models().fft(field, coefficients))


def sort(random: Random, index_bits: int, stages: int) -> Trial:
    keys = random.sample(range(2**32), 2**index_bits)
    return Trial(
        sim.sorter(keys, stages=stages),
        lambda: {"o": sorted(range(len(keys)), key=keys.__getitem__)},
        lambda: models().sorter(keys),
    )


def shuffle(random: Random, index_bits: int) -> Trial:
    left, draws, picks = list(range(2**index_bits)), list[int](), list[int]()
    while left:
        draws.append(random.getrandbits(index_bits))
        if (draw := draws[-1] % 2 ** (len(left) - 1).bit_length()) < len(left):
            left[draw], left[-1] = left[-1], left[draw]
            picks.append(left.pop())
    return Trial(
        sim.shuffle(len(picks), draws),
        lambda: {"o": picks},
        lambda: models().shuffle(len(picks), draws),
    )


def _power_sums(field: Field, points: list[int], scales: list[int]) -> list[int]:
    """For t points, the 2t sums of scale² × point^j."""
    terms, sums = list(map(field.multiply, scales, scales)), list[int]()
    for _ in range(2 * len(points)):
        sums.append(reduce(xor, terms))
        terms = list(map(field.multiply, terms, points))
    return sums


def syndromes(random: Random, field: Field, t: int, lanes: int) -> Trial:
    goppa, points = _elements(random, field, t), random.sample(range(2**field.m), t)

    def answer() -> Words:
        scales = [field.inverse(field.evaluate([*goppa, 1], point)) for point in points]
        return {"o": _power_sums(field, points, scales)}

    feed = sim.syndrome(field, goppa, points, lanes=lanes)
    return Trial(feed, answer, lambda: models().syndrome(field, goppa, points))


def locator(random: Random, field: Field, t: int, lanes: int) -> Trial:
    nonzero = range(1, 2**field.m)
    points = random.sample(nonzero, t)
    sums = _power_sums(field, points, random.choices(nonzero, k=t))
    return Trial(
        sim.berlekamp_massey(field, sums, lanes=lanes),
        lambda: {"o": samples.with_roots(field, points)[1:]},
        lambda: models().berlekamp_massey(field, sums),
    )


def minimal_polynomial(random: Random, code: Code, lanes: int, *, easy: bool = True) -> Trial:
    c = random.randrange(code.q)
    beta = [c, 1, *[0] * (code.t - 2)] if easy else _elements(random, code.field, code.t)
    return Trial(
        sim.irreducible(code, beta, lanes=lanes),
        lambda: {"o": samples.shifted_extension(code, c)[::-1]},
        lambda: models().irreducible(code, beta),
    )


def network(random: Random, m: int, lanes: int) -> Trial:
    control = random.randbytes((2 * m - 1) * 2**m // 16)
    return Trial(
        sim.benes(control, m, lanes=lanes),
        lambda: {"o": samples.permutation(m, control)},
        lambda: models().benes(control, m),
    )


def control_bits(random: Random, m: int, *, easy: bool = True) -> Trial:
    size, control = 2**m // 16, samples.standard_control_bits(random, m)
    pi = samples.permutation(m, control) if easy else random.sample(range(2**m), 2**m)
    feed = sim.control_bits(pi)

    def answer() -> Words:
        layers = sorted(range(2 * m - 1), key=lambda layer: min(layer, 2 * m - 2 - layer))
        offsets = [layer * size + k for layer in layers for k in range(size)]
        port, last = feed.core.o, offsets[-1]
        return {"o": [pack(port, offset=k, data=control[k], last=k == last) for k in offsets]}

    return Trial(feed, answer, lambda: models().control_bits(pi))


def shake(random: Random, *, serial: bool) -> Trial:
    message = random.randbytes(200)
    return Trial(
        sim.shake256(message, 200, serial=serial),
        lambda: {"o": cut(shake_256(message).digest(200), 4)},
        lambda: models().shake256(message, 200),
    )


def health_tests(random: Random) -> Trial:
    noise = random.randbytes(WINDOW // 4)
    bits, passed = [byte >> k & 1 for byte in noise for k in range(8)], noise[WINDOW // 8 :]

    return Trial(sim.health_tests(bits), lambda: {"o": passed}, lambda: models().health_tests(bits))


def fixed_weight(random: Random, params: ParameterSet) -> Trial:
    """The first draw has one position over and over."""
    sent = Message.made_up(params, random)
    draws = bytes(len(sent.draw)) + sent.draw
    return Trial(
        sim.fixed_weight(params.code, draws),
        lambda: {"verdict": [0, 1], "o": sent.positions},
        lambda: models().fixed_weight(params.code, draws),
    )


def encryption(random: Random, params: ParameterSet, width: int) -> Trial:
    sent = Message.made_up(params, random)
    rows = [int.from_bytes(row, "little") for row in sent.rows]
    return Trial(
        sim.encryptor(params.code, rows, sent.positions, width=width),
        lambda: {"o": sent.syndrome},
        lambda: models().encryptor(params.code, rows, sent.positions),
    )


def encapsulation(random: Random, params: ParameterSet) -> Trial:
    sent = Message.made_up(params, random)
    draws, key = bytes(len(sent.draw)) + sent.draw, b"".join(sent.rows)
    return Trial(
        sim.encapsulator(params, key, draws),
        lambda: {"verdict": [1], "o": sent.ciphertext + sent.secret},
        lambda: models().encapsulator(params, key, draws),
    )


def key_generation(
    random: Random, params: ParameterSet, profile: Profile, *, easy: bool = True
) -> Trial:
    """An easy key has a systematic form, so that neither form of the set moves a pivot."""
    code, width, semi_systematic = params.code, profile.port_width, params.semi_systematic
    key = samples.EasyKey.made_up(random, code) if easy else None
    keys = random.sample(range(2**32), code.q)
    beta = key.beta if key else _elements(random, code.field, code.t)
    if key:
        keys = [word for _, word in sorted(zip(key.pi, sorted(keys), strict=True))]
    feed = sim.key_generator(code, profile, keys, beta, semi_systematic=semi_systematic)

    def answer() -> Words:
        assert key
        pivots = code.secret_key_fields["pivots"]
        secret = (2**code.mu - 1).to_bytes(len(pivots), "little")
        secret += samples.sixteen_bit(key.goppa) + key.control
        public = [
            pack(feed.core.public, data=row >> start & 2**width - 1, row=k, word=start // width)
            for k, row in enumerate(key.rows)
            for start in range(0, code.k, width)
        ]
        stored = enumerate(secret, pivots.start)
        secrets = [pack(feed.core.secret, address=k, data=byte) for k, byte in stored]
        return {"done": [1], "public": public, "secret": secrets}

    def by_model() -> object:
        return models().key_generator(code, keys, beta, semi_systematic=semi_systematic)

    return Trial(feed, answer, by_model, unordered=("public", "secret"))


def decryption(
    random: Random, params: ParameterSet, profile: Profile, *, easy: bool = True
) -> Trial:
    """Without `easy`, only the key varies, and the ciphertext is of no error under it."""
    code = params.code
    if easy:
        key = samples.EasyKey.made_up(random, code)
        goppa, pi = key.goppa, key.pi
        rows = [row.to_bytes(code.row_bytes, "little") for row in key.rows]
        sent = Message(params, rows, random.sample(range(code.n), code.t))
    else:
        goppa, pi = _elements(random, code.field, code.t), random.sample(range(code.q), code.q)
        sent = Message.made_up(params)
    feed = sim.decryptor(code, profile, goppa, pi, sent.syndrome)
    return Trial(
        feed,
        lambda: {
            "o": sent.positions,
            "verdict": [pack(feed.core.verdict, passed=1)],
        },
        lambda: models().decryptor(code, goppa, pi, sent.syndrome),
        unordered=("o",),
    )
