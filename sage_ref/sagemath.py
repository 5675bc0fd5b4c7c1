"""SageMath, in its modular form or else as a whole."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from litepqc.sage_ref import SAGE_ADVICE

try:
    sage: Any = import_module(
        "passagemath_modules" if find_spec("passagemath_modules") else "sage.all"
    )
    """Its global names. Sage has no types."""
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"the models need SageMath. To install it, {SAGE_ADVICE}", name=error.name
    ) from None

SageObject = Any
