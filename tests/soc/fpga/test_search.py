import random
from itertools import product
from operator import le

import pytest

from litepqc.soc.fpga.search import search

GROUPS = [{"a": range(4), "b": range(3)}, {"c": range(5)}, {"d": range(3), "e": range(2)}]
BASE = dict.fromkeys("abcde", 0)


def unbeaten(costs):
    return {x for x in costs if not any(y != x and all(map(le, y, x)) for y in costs)}


@pytest.mark.parametrize("seed", range(10))
def test_it_misses_nothing_that_trying_everything_finds(seed):
    def cost(settings):
        settings = BASE | settings
        if (settings["a"], settings["b"]) == (3, 2):
            raise ValueError("those do not go together")
        keys = ([seed, *((key, settings[key]) for key in group)] for group in GROUPS)
        parts = (random.Random(str(key)).choices(range(20), k=3) for key in keys)
        return tuple(map(sum, zip(*parts, strict=True)))

    limits, ranges = (99, 30, 35), {key: group[key] for group in GROUPS for key in group}
    everything = (dict(zip(ranges, values, strict=True)) for values in product(*ranges.values()))
    costs = (cost(each) for each in everything if (each["a"], each["b"]) != (3, 2))
    found = list(search(GROUPS, cost, limits))
    assert all(cost(choice.settings) == choice.cost for choice in found)
    assert unbeaten({choice.cost for choice in found}) == unbeaten(
        {each for each in costs if all(map(le, each, limits))}
    )
    assert found
