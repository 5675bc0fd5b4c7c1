"""A `Block` of the transform and of its parts, for any modulus and length."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module
from itertools import product
from typing import Any, TypeVar

from litepqc.cores.ntt.butterfly import Butterfly
from litepqc.cores.ntt.modulus import Modulus, Multiplier
from litepqc.cores.ntt.ring import Ring
from litepqc.cores.ntt.transform import Transform
from litepqc.cores.sim.block import Block, Ports, Source

_Item = TypeVar("_Item")
_Direction = Callable[[Sequence[int]], Sequence[int]]
_PAIRS = 64


def in_words(items: Sequence[_Item], lanes: int) -> list[list[_Item]]:
    return [[*items[start : start + lanes]] for start in range(0, len(items), lanes)]


def _extremes(modulus: Modulus, *names: str) -> list[dict[str, int]]:
    numbers = 0, 1, modulus.q // 2, modulus.q - 1
    return [dict(zip(names, each, strict=True)) for each in product(numbers, repeat=len(names))]


def multiplier(modulus: Modulus) -> Block:
    q, top, unit = modulus.q, 2**modulus.bits, pow(modulus.scaled(1), -1, modulus.q)
    return Block(
        partial(Multiplier, modulus),
        lambda r: {"i": [{name: r.randrange(top) for name in "ab"} for _ in range(_PAIRS)]},
        lambda given: {"o": [each["a"] * each["b"] * unit % q for each in given["i"]]},
        {
            "the extremes": lambda _: {
                "i": [*_extremes(modulus, *"ab"), dict.fromkeys("ab", top - 1)]
            }
        },
    )


def butterfly(modulus: Modulus) -> Block:
    q, names, unit = modulus.q, ("a", "b", "twiddle"), pow(modulus.scaled(1), -1, modulus.q)

    def source(inverse: int) -> Source:
        return lambda r: {
            "inverse": [inverse],
            "i": [{name: r.randrange(q) for name in names} for _ in range(_PAIRS)],
        }

    def extremes(inverse: int) -> Source:
        return lambda _: {"inverse": [inverse], "i": _extremes(modulus, *names)}

    def answer(inverse: int, a: int, b: int, twiddle: int) -> dict[str, int]:
        w = twiddle * unit
        if inverse:
            return {"a": (a + b) * pow(2, -1, q) % q, "b": w * (a - b) % q}
        return {"a": (a + w * b) % q, "b": (a - w * b) % q}

    return Block(
        partial(Butterfly, modulus),
        source(0),
        lambda given: {"o": [answer(given["inverse"][0], **each) for each in given["i"]]},
        {"the inverse": source(1), "the extremes": extremes(0), "their inverse": extremes(1)},
        public=["inverse"],
    )


def transform(ring: Ring, lanes: int, forward: _Direction, inverse: _Direction) -> Block:
    """`forward` and `inverse` are its model, and Sage's is its reference."""
    q = ring.modulus.q

    def source(*directions: int, numbers: Sequence[int] = range(q)) -> Source:
        return lambda random: {
            "i": [
                {"coefficients": word, "inverse": direction}
                for direction in directions
                for word in in_words(random.choices(numbers, k=ring.length), lanes)
            ]
        }

    def answer(models: Sequence[_Direction], given: Any) -> Ports:  # noqa: ANN401
        words = []
        for polynomial in in_words(given["i"], ring.length // lanes):
            direction = polynomial[0]["inverse"]
            result = models[direction]([x for word in polynomial for x in word["coefficients"]])
            words += [{"coefficients": w, "inverse": direction} for w in in_words(result, lanes)]
        return {"o": words}

    return Block(
        partial(Transform, ring, lanes),
        source(0),
        partial(answer, (forward, inverse)),
        rare={
            "the inverse": source(1),
            "several in a row": source(0, 1, 1, 0),
            "the extremes": source(1, 0, numbers=(0, q - 1)),
        },
        reference=lambda given: answer(by_sage(ring), given),
    )


@cache
def by_sage(ring: Ring) -> tuple[_Direction, _Direction]:
    """The transform and its inverse."""
    ntt = import_module("litepqc.sage_ref.ntt")
    model = ntt.Ring(ring.modulus.q, ring.length, ring.root)
    return (
        lambda numbers: model.transform(model.quotient([*numbers])),
        lambda numbers: ntt.coefficients(model.from_transform(numbers)),
    )
