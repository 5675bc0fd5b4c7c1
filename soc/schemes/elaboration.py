"""Turns any scheme's cores into Verilog, under a profile whose name tells its settings."""

import gc
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from amaranth.hdl import UnusedElaboratable
from amaranth.lib import wiring

from litepqc.soc.errors import BuildError
from litepqc.soc.toolchain.cache import Announce, cached, code_version, digest, package_folder

SHARED_CORES = tuple(f"litepqc.cores.{name}" for name in ("common", "hashes", "engine"))


class _Named(Protocol):
    @property
    def name(self) -> str: ...


class _Profiled(Protocol):
    @property
    def profile(self) -> _Named: ...


_Made = TypeVar("_Made")
_Profile = TypeVar("_Profile", bound=_Named)
_Memory = TypeVar("_Memory", bound=_Profiled)


def labelled(profile: _Profile, label: str) -> _Profile:
    """`profile`, with a name that has a hash of its settings.

    So a device that reports the name has these very settings, and none passes for a named profile.
    """
    settings: Any = profile
    return replace(settings, name=f"{label}-{digest([replace(settings, name='')])[:6]}")


def elaborate(
    design: "Callable[[_Memory], wiring.Component[Any]]", memory: _Memory, top: str
) -> str:
    """The Verilog of a `design` that holds an engine."""
    from litepqc.soc.bridge import to_verilog

    return refusals(memory.profile, lambda: to_verilog(design(memory), top))


def refusals(profile: _Named, make: Callable[[], _Made]) -> _Made:
    """Calls `make`, and turns a core's refusal of `profile` into a `BuildError`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusedElaboratable)
        try:
            return make()
        except ValueError as error:
            cause = str(error)
        gc.collect()  # Later, each core that was already made would complain of not being used.
    raise BuildError(f"the cores refuse profile {profile.name}: {cause}")


def cores_version(value: object) -> str:
    """A hash of the shared cores, and of those of the scheme that a set or a memory map is of."""
    return code_version(*SHARED_CORES, type(value).__module__.rpartition(".")[0])


def cached_engine(
    engine: "Callable[[_Memory], wiring.Component[Any]]",
    memory: _Memory,
    module: str,
    progress: Announce,
) -> Path:
    """A file in which `engine` is the Verilog module `module`."""

    def build(folder: Path) -> None:
        progress("Generating the engine's Verilog")
        (folder / f"{module}.v").write_text(elaborate(engine, memory, module))

    bridge = package_folder("litepqc.soc") / "bridge.py"
    key = [memory, cores_version(memory), bridge, module]
    return cached("engine", key, build) / f"{module}.v"
