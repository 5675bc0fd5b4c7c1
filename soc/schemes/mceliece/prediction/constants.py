"""The models' constants, which `litepqc calibrate` fits to simulation and synthesis."""

import json
from functools import cache
from pathlib import Path
from typing import TypedDict

FILE = Path(__file__).with_name("constants.json")

Weights = dict[str, float]


class Constants(TypedDict):
    cycles: Weights
    """The fields of `cycles.Timing`."""
    luts: dict[str, Weights]
    flip_flops: dict[str, Weights]
    """For each core, what one of each of its `logic.parts` takes."""
    soc_block_rams: int


@cache
def constants() -> Constants:
    return json.loads(FILE.read_bytes())
