"""Finds a scheme's optional modules, which are called its parts.

Our schemes keep them in `soc/schemes/NAME`. A scheme from outside the package keeps them beside its
description. An engine can be added to a SoC and used without any of them.

    fit        Defines `FIT`, a `Fit`, which gives the engine's size on a board.
    self_test  Defines `constants(params)`, which gives the known answer for the test at boot.
    export     Defines `SCRIPT`, a subclass of `Script`, for `litepqc verilog`.
    lab        Defines `LAB`, a `Lab`, for `litepqc core`, `litepqc leakage` and the export of
               single cores.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from litepqc.cores.errors import BuildError
from litepqc.cores.scheme import AnyScheme


def find_part(scheme: AnyScheme, part: str, layer: str = "litepqc.soc.schemes") -> Any:  # noqa: ANN401
    """The module, or None. `layer` is the package that has a folder for each of our schemes."""
    folder = scheme.package.replace("litepqc.cores.", f"{layer}.")
    name = f"{folder}.{part}"
    return import_module(name) if find_spec(folder) and find_spec(name) else None


def needed_part(scheme: AnyScheme, part: str) -> Any:  # noqa: ANN401 - a module
    if found := find_part(scheme, part):
        return found
    raise BuildError(f"this needs a module {part}.py for {scheme.title}, and there is none")
