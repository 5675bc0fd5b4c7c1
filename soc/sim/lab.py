"""All that `litepqc core` and `litepqc leakage` know of a scheme."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litepqc.cores.scheme import AnySet
from litepqc.cores.schemes import SCHEMES, scheme_of
from litepqc.cores.sim.trial import Trial
from litepqc.soc.parts import needed_part
from litepqc.soc.sim.experiment import Experiment
from litepqc.soc.toolchain.cache import Announce

ENGINE = "engine"
"""Among any scheme's cores, the whole of it."""


@dataclass(frozen=True)
class Entry:
    """What a core does, and the keys of a profile that are its `settings`."""

    purpose: str
    settings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Exchanged:
    """The `cycles` of each step of an engine's key exchange, and its first wrong result."""

    cycles: dict[str, int]
    attempts: int
    fault: str | None


@dataclass(frozen=True)
class Lab:
    """Each callable begins with a core's name, if it takes one, and then a set and a profile.

    Attributes:
        toy: The name of a set that is quick to simulate.
        sweep: An example of a core, and of its options with a `--with`.
        models: The module of the Sage models, if they are any more than plain arithmetic.
        suited: Gives the profile with which the core is built, which keeps the keys that are named.
        is_slow: Whether Amaranth's simulator may take minutes, whatever the profile.
        core: Makes any of `cores`.
        trial: That of any core but the `ENGINE`.
        exchange: Also takes a waveform's path, what to announce steps to, and whether to use Sage.
        operations: What `experiment` knows beside the cores.
    """

    toy: str
    sweep: tuple[str, str]
    models: str | None
    cores: Mapping[str, Entry]
    suited: Callable[[str, Any, Any, Collection[str]], Any]
    is_slow: Callable[[str, Any], bool]
    core: Callable[[str, Any, Any], Any]
    trial: Callable[[str, Any, Any], Trial]
    exchange: Callable[[Any, Any, Path | None, Announce, bool], Exchanged]
    operations: tuple[str, ...]
    experiment: Callable[[str, Any, Any, Announce], Experiment]


def lab_of(params: AnySet | None) -> Lab:
    """Without a set, that of the first scheme."""
    return needed_part(scheme_of(params) if params else next(iter(SCHEMES.values())), "lab").LAB
