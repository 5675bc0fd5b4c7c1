"""Outputs of the reference implementation, from a folder outside the project if there is one."""

import json
import os
from functools import cache
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("LITEPQC_VECTORS", Path(__file__).parents[2] / "shared" / "vectors"))


@cache
def load(name):
    """The vectors of one parameter set. Skips the calling test if they are missing."""
    path = FOLDER / f"{name}.json"
    if not path.exists():
        pytest.skip("no reference vectors: set LITEPQC_VECTORS")
    return json.loads(path.read_text())
