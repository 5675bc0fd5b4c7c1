"""Finds what a scheme has for the tools, beyond its description.

Each part is a module of the scheme's folder in `soc/schemes`. A scheme from outside the package has
them beside its description. None is needed to add an engine to a SoC and to use it.

    fit        FIT, a `Fit`: its size on a board
    self_test  constants(params): the inputs and the answer of the firmware's test at boot
    export     SCRIPT, a subclass of `Script`: for `litepqc verilog`, whose blocks need `lab` too
    lab        LAB, a `Lab`: for `litepqc core` and `litepqc leakage`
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
