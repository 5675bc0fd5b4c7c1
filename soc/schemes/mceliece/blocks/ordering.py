"""Blocks of the cores that make permutations, or turn them into control bits and back."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from litepqc.cores.mceliece.ordering.benes import Network
from litepqc.cores.mceliece.ordering.control_bits import ControlBits
from litepqc.cores.mceliece.ordering.shuffle import Shuffle
from litepqc.cores.mceliece.ordering.sort import Sorter
from litepqc.cores.sim.block import Block, Ports
from litepqc.soc.schemes.mceliece.blocks.common import Draw, on_one_stream

_KEYS = range(2**32)


def sorter(index_bits: int, stages: int) -> Block:
    q = 2**index_bits

    def distinct(random: Random) -> list[int]:
        return random.sample(_KEYS, q)

    def repeating(random: Random, rank: int | None = None) -> list[int]:
        keys = sorted(distinct(random))[1:]
        return random.sample([*keys, random.choice(keys) if rank is None else keys[rank]], q)

    def answer(models: Any, keys: Sequence[int]) -> Ports:  # noqa: ANN401
        indices = models.sorter(keys)
        return {"o": indices or [None] * q, "duplicate": [indices is None]}

    extremes = [0, 2**31 - 1, 2**31, 2**32 - 1]
    rare: dict[str, Draw] = {
        "two equal keys": repeating,
        "the least and the greatest keys": lambda r: r.sample(extremes + distinct(r)[4:], q),
        "two equal keys at the top": partial(repeating, rank=-1),
        "keys in order": lambda r: sorted(distinct(r)),
        "two equal keys at the bottom": partial(repeating, rank=0),
        "keys in reverse": lambda r: sorted(distinct(r), reverse=True),
        "all keys equal": lambda _: [2**32 - 1] * q,
        "neighbouring keys": lambda r: r.sample(range(2**31 - q // 2, 2**31 + q // 2), q),
    }
    return on_one_stream(partial(Sorter, index_bits, stages=stages), distinct, answer, rare)


def shuffle(index_bits: int) -> Block:
    q = 2**index_bits

    def draws(random: Random) -> list[int]:
        """Just as many as the core takes."""
        left, drawn = q, list[int]()
        while left:
            drawn.append(random.getrandbits(index_bits))
            left -= drawn[-1] % 2 ** (left - 1).bit_length() < left
        return drawn

    return on_one_stream(
        partial(Shuffle, index_bits),
        draws,
        lambda models, i: {"o": models.shuffle(q, i)},
        {"always the first": lambda _: [0] * q, "always the last": lambda _: reversed(range(q))},
    )


def control_bits(m: int) -> Block:
    q, size = 2**m, 2**m // 16
    layers = sorted(range(2 * m - 1), key=lambda layer: min(layer, 2 * m - 2 - layer))
    offsets = [layer * size + k for layer in layers for k in range(size)]

    def answer(models: Any, pi: Sequence[int]) -> Ports:  # noqa: ANN401
        bits = models.control_bits(pi) if len(set(pi)) == q else [None] * len(offsets)
        return {"o": [{"offset": k, "data": bits[k], "last": k == offsets[-1]} for k in offsets]}

    rare: dict[str, Draw] = {
        "no permutation": lambda r: r.choices(range(q - 1), k=q),
        "the identity": lambda _: range(q),
        "one long loop": lambda _: [(x + 1) % q for x in range(q)],
        "a reversal": lambda _: reversed(range(q)),
    }
    return on_one_stream(partial(ControlBits, m), lambda r: r.sample(range(q), q), answer, rare)


def benes(m: int, lanes: int) -> Block:
    size = (2 * m - 1) * 2**m // 16
    return on_one_stream(
        partial(Network, m, lanes),
        lambda random: random.randbytes(size),
        lambda models, i: {"o": models.benes(bytes(i), m)},
        {"all straight": lambda _: bytes(size), "all crossed": lambda _: b"\xff" * size},
    )
