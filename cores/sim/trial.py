"""Work for a core whose answers are known, for testbenches, benchmarks and `litepqc core`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from litepqc.cores.sim.feed import Feed, Result, Words


@dataclass(frozen=True)
class Trial:
    """A `feed`, with two ways to the right answer. Neither is taken until it is needed.

    Attributes:
        answer: Gives each output's words, by plain arithmetic.
        model: Gives the feed's value, by the Sage model.
        masks: If it has a list for an output, only those bits of each word are defined.
        unordered: The outputs whose words may come in any order.
    """

    feed: Feed[Any]
    answer: Callable[[], Words]
    model: Callable[[], object]
    masks: Words = field(default_factory=dict[str, Sequence[int]])
    unordered: tuple[str, ...] = ()

    @property
    def core(self) -> Any:  # noqa: ANN401
        return self.feed.core

    @property
    def inputs(self) -> Words:
        return self.feed.inputs

    @cached_property
    def outputs(self) -> Words:
        return self.answer()

    def defined(self, name: str) -> Sequence[int]:
        return self.masks.get(name, [-1] * len(self.outputs[name]))

    def fault(self, result: Result[Any], *, with_model: bool = False) -> str | None:
        """The first thing that is wrong with `result`, if anything is."""
        for name, expected in self.outputs.items():
            if len(words := result.words[name]) != len(expected):
                return f"`{name}` gave {len(words)} words, not {len(expected)}"
            found = [a & b for a, b in zip(words, self.defined(name), strict=True)]
            if name in self.unordered:
                found, expected = sorted(found), sorted(expected)
            for k, (word, right) in enumerate(zip(found, expected, strict=True)):
                if word != right:
                    return f"word {k} of `{name}` is {word:#x}, not {right:#x}"
        if result.value is None:
            return "the core says that it has failed"
        if with_model and result.value != self.model():
            return "the result is not the Sage model's"
        return None
