"""A `Block` of each core that works alone."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from litepqc.cores.sike import calculator, curves
from litepqc.cores.sike.calculator import Calculation, Calculator
from litepqc.cores.sike.curves import Curve, Element, Point
from litepqc.cores.sike.microcode import cycles_of
from litepqc.cores.sike.params import ParameterSet, Side
from litepqc.cores.sike.profiles import Profile
from litepqc.cores.sike.walker import Walker
from litepqc.cores.sike.walks import Walk
from litepqc.cores.sim.block import Block, Ports, Source
from litepqc.soc.schemes.sike import plain_model
from litepqc.soc.sim.lab import with_models

SAGE_MODELS = "litepqc.sage_ref.sike.kem"

_Function = Callable[..., tuple[Element, ...]]


def _calculation(
    params: ParameterSet, made: Calculation, function: _Function, count: int, bits: int
) -> Block:
    """The `function` takes `count` elements, and then any secret `bits` one by one."""
    p = params.p

    def source(draw: Callable[[Random], int], choices: tuple[int, ...] = (0, 1)) -> Source:
        def inputs(random: Random) -> Ports:
            secret = {"bits": random.choices(choices, k=bits)} if bits else {}
            return {"i": [draw(random) for _ in range(2 * count)], **secret}

        return inputs

    def model(given: Any) -> Ports:  # noqa: ANN401
        results = function(*plain_model.elements(params, given["i"]), *given.get("bits", ()))
        return {"o": plain_model.numbers(results)}

    greatest = 256**params.number_bytes - 1
    return Block(
        partial(Calculator, made),
        source(lambda random: random.randrange(p)),
        model,
        rare={
            "zeros": source(lambda _: 0, (0,)),
            "the least and the greatest": source(lambda r: r.choice((0, 1, p - 1)), (1,)),
            "numbers that are not below p": source(lambda r: r.choice((p, p + 1, greatest))),
        },
        figures=lambda _: {"formula_cycles": cycles_of(made.calls)},
    )


def _formula(function: _Function, count: int) -> Callable[[ParameterSet, Profile], Block]:
    def block(params: ParameterSet, profile: Profile) -> Block:
        made = calculator.formula(params, profile.multipliers, function, count)
        return _calculation(params, made, function, count, 0)

    return block


def _isogeny(*xz: Element) -> tuple[Element, ...]:
    kernel, point = Point(*xz[:2]), Point(*xz[2:])
    return *curves.quotient_4(kernel), *curves.image_4(point, kernel, kernel.z**2)


def _doubling(a: Element, c: Element, x: Element, z: Element) -> Point:
    return curves.doubled(Point(x, z), Curve(a, c))


def _sum_and_difference(a: Element, b: Element) -> tuple[Element, ...]:
    return a + b, a - b


def _product(a: Element, b: Element) -> tuple[Element, ...]:
    return (a * b,)


multiplier, adder = _formula(_product, 2), _formula(_sum_and_difference, 2)
doubling, isogeny = _formula(_doubling, 4), _formula(_isogeny, 4)


def ladder(params: ParameterSet, profile: Profile) -> Block:
    def function(*given: Any) -> Point:  # noqa: ANN401
        p, difference, q = (Point(*given[k : k + 2]) for k in (2, 4, 6))
        return plain_model.ladder(Curve(*given[:2]), p, difference, q, given[8:])

    made = calculator.ladder(params, profile.multipliers)
    return replace(_calculation(params, made, function, 8, params.scalar_bits(2)), public=["i"])


def walker(params: ParameterSet, profile: Profile) -> Block:
    sides: dict[Walk, Side] = {each: 2 if each.name.endswith("2") else 3 for each in Walk}

    def source(walk: Walk, filling: bytes = b"") -> Source:
        side = sides[walk]

        def inputs(random: Random) -> Ports:
            other, size = 3 if side == 2 else 2, params.scalar_bytes(side)
            theirs = random.randbytes(params.scalar_bytes(other))
            key = plain_model.public(params, other, theirs) if walk >= Walk.SHARED_2 else b""
            return {"walk": [walk], "key": key, "scalar": filling * size or random.randbytes(size)}

        return inputs

    def answer(model: Any, given: Any) -> Ports:  # noqa: ANN401
        side, scalar, key = sides[given["walk"][0]], bytes(given["scalar"]), bytes(given["key"])
        return {
            "o": model.shared(params, side, scalar, key)
            if key
            else model.public(params, side, scalar)
        }

    return Block(
        partial(Walker, params, profile.multipliers),
        source(Walk.SHARED_3),
        rare={
            "a public key of side 2": source(Walk.PUBLIC_2),
            "a scalar of all ones": source(Walk.PUBLIC_3, b"\xff"),
            "a scalar of zero": source(Walk.SHARED_2, b"\0"),
        },
        public=["walk", "key"],
        **with_models(answer, plain_model, SAGE_MODELS),
    )
