"""SageMath, in its modular form or else as a whole."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

try:
    sage: Any = import_module(
        "passagemath_modules" if find_spec("passagemath_modules") else "sage.all"
    )
    """Its global names. Sage has no types."""
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "the models need SageMath: install litepqc with its `sage` extra, "
        "as in `pip install '.[sage]'`",
        name=error.name,
    ) from None

SageObject = Any
