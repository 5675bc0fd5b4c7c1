"""What the blocks share: two models, and ways to draw inputs."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from random import Random
from typing import Any

from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.sim.block import Block, Ports, Source
from litepqc.cores.sim.ports import Word
from litepqc.soc.schemes.mceliece import plain_model

SAGE_MODELS = "litepqc.sage_ref.mceliece.blocks"

Answer = Callable[[Any, Any], Ports]
"""Takes a module of models, which is `plain_model` or Sage's, and the inputs."""
Draw = Callable[[Random], Iterable[Word]]


def modelled(core: Callable[[], Any], inputs: Source, answer: Answer, **more: Any) -> Block:  # noqa: ANN401
    """Sage is imported only when its answer is asked for."""
    return Block(
        core,
        inputs,
        lambda given: answer(plain_model, given),
        reference=lambda given: answer(import_module(SAGE_MODELS), given),
        **more,
    )


def on_one_stream(
    core: Callable[[], Any], usual: Draw, answer: Answer, rare: Mapping[str, Draw]
) -> Block:
    """For a core whose only input is `i`. The draws give, and `answer` takes, just its words."""

    def source(draw: Draw) -> Source:
        return lambda random: {"i": draw(random)}

    sources = {name: source(draw) for name, draw in rare.items()}
    return modelled(core, source(usual), lambda m, given: answer(m, given["i"]), rare=sources)


def elements(random: Random, field: Field, count: int) -> list[int]:
    return random.choices(range(2**field.m), k=count)


def nonzero(random: Random, field: Field, count: int) -> list[int]:
    return random.choices(range(1, 2**field.m), k=count)
