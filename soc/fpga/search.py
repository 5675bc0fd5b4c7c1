"""Finds the settings that no others beat, among millions, when they fall into separate groups."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from operator import add, le, sub
from typing import NamedTuple

Settings = dict[str, int]
Group = Mapping[str, Sequence[int]]
"""Some settings, each with its values. What they cost does not depend on those of other groups."""
Cost = tuple[float, ...]
"""Figures of which less is better."""


class Choice(NamedTuple):
    cost: Cost
    parts: tuple[Settings, ...]

    @property
    def settings(self) -> Settings:
        return {key: value for part in self.parts for key, value in part.items()}


def search(
    groups: Sequence[Group], cost: Callable[[Settings], Cost], limits: Cost
) -> Iterator[Choice]:
    """Choices within `limits`, among which is every one that no other beats in all its figures.

    `cost` is given the settings of one group at a time, and takes the others from some fixed base.
    It raises a `ValueError` for settings that do not go together.
    """
    base = cost({})
    fronts = [_unbeaten(_choices(group, cost, base)) for group in groups]
    floors = [tuple(map(min, zip(*(c.cost for c in front), strict=True))) for front in fronts]

    def extend(so_far: Choice, k: int) -> Iterator[Choice]:
        spare = tuple(map(sub, limits, map(sum, zip(so_far.cost, *floors[k + 1 :], strict=True))))
        for choice in fronts[k]:
            if all(map(le, choice.cost, spare)):
                total = Choice(
                    tuple(map(add, so_far.cost, choice.cost)), so_far.parts + choice.parts
                )
                yield from extend(total, k + 1) if k + 1 < len(fronts) else [total]

    return extend(Choice(base, ()), 0)


def _choices(group: Group, cost: Callable[[Settings], Cost], base: Cost) -> Iterator[Choice]:
    for values in product(*group.values()):
        settings = dict(zip(group, values, strict=True))
        with suppress(ValueError):
            yield Choice(tuple(map(sub, cost(settings), base)), (settings,))


def _unbeaten(choices: Iterable[Choice]) -> list[Choice]:
    kept: list[Choice] = []
    for choice in sorted(choices, key=lambda choice: choice.cost):
        if not any(all(map(le, other.cost, choice.cost)) for other in reversed(kept)):
            kept.append(choice)
    return kept
