"""All that `litepqc core`, `litepqc leakage` and the export of blocks know of a scheme."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from litepqc.cores.scheme import AnySet
from litepqc.cores.schemes import SCHEMES, scheme_of
from litepqc.cores.sim.block import Block, Ports
from litepqc.soc.parts import needed_part

ENGINE = "engine"
"""Among any scheme's cores, the whole of it."""


@dataclass(frozen=True)
class Entry:
    """What a core does, and the keys of a profile that are its `settings`.

    Attributes:
        block: Takes a set and a profile.
        exported: Whether `litepqc verilog` offers the core.
    """

    purpose: str
    block: Callable[[Any, Any], Block]
    settings: tuple[str, ...] = ()
    exported: bool = True


def with_models(answer: Callable[[Any, Any], Ports], plain: object, module: str) -> dict[str, Any]:
    """The fields of a block whose `answer` takes a `plain` model, or else the Sage `module`.

    That is imported only once it is needed, since it takes a while and needs Sage.
    """

    def by_sage(given: Ports) -> Ports:
        return answer(import_module(module), given)

    return {"model": partial(answer, plain), "reference": by_sage}


def _as_it_is(_name: str, _params: object, profile: object, _kept: Collection[str]) -> object:
    return profile


@dataclass(frozen=True)
class Lab:
    """A scheme's `cores`, and the `operations` of its engine that have power traces of their own.

    Attributes:
        toy: The name of a set that is quick to simulate.
        sweep: An example of a core, and of its options with a `--with`.
        models: The module of the Sage models, if they are any more than plain arithmetic.
        is_slow: Whether Amaranth's simulator may take minutes for a core and a set.
        suited: Takes a core's name, a set, a profile and some keys that must be kept. Gives the
            profile with which the core is built.
    """

    toy: str
    sweep: tuple[str, str]
    models: str | None
    cores: Mapping[str, Entry]
    operations: Mapping[str, Entry]
    is_slow: Callable[[str, Any], bool]
    suited: Callable[[str, Any, Any, Collection[str]], Any] = _as_it_is

    @property
    def exported(self) -> dict[str, Entry]:
        return {name: entry for name, entry in self.cores.items() if entry.exported}


def lab_of(params: AnySet | None) -> Lab:
    """Without a set, that of the first scheme."""
    return needed_part(scheme_of(params) if params else next(iter(SCHEMES.values())), "lab").LAB
