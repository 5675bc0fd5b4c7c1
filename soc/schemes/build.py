"""One engine that a SoC is to have."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from litepqc.cores.frodo import interface as frodo
from litepqc.cores.frodo import params as frodo_params
from litepqc.cores.frodo import profiles as frodo_profiles
from litepqc.cores.mceliece import interface as mceliece
from litepqc.cores.mceliece import params as mceliece_params
from litepqc.cores.mceliece import profiles as mceliece_profiles
from litepqc.cores.xmss import interface as xmss
from litepqc.cores.xmss import params as xmss_params
from litepqc.cores.xmss import profiles as xmss_profiles
from litepqc.soc.errors import BuildError
from litepqc.soc.schemes import SCHEMES
from litepqc.soc.schemes.scheme import Scheme
from litepqc.soc.toolchain.cache import Announce, silent

KemSet = mceliece_params.ParameterSet | frodo_params.ParameterSet
AnySet = KemSet | xmss_params.ParameterSet
AnyProfile = mceliece_profiles.Profile | frodo_profiles.Profile | xmss_profiles.Profile
AnyMemory = mceliece.MemoryMap | frodo.MemoryMap | xmss.MemoryMap
Operations = tuple[mceliece.Operation | frodo.Operation | xmss.Operation, ...]

_MOST_ENGINES = 2


@dataclass(frozen=True, init=False)
class Build:
    """An engine for `params`, whose type tells the scheme. By default it has the whole of that."""

    params: AnySet
    profile: AnyProfile
    operations: Operations

    def __init__(
        self, params: AnySet, profile: AnyProfile, operations: Operations | None = None
    ) -> None:
        scheme = scheme_of(params)
        if not isinstance(profile, scheme.profile_type):
            raise BuildError(f"{params.name} needs a profile of {scheme.title}")
        vars(self).update(
            params=params, profile=profile, operations=operations_of(scheme, operations)
        )

    @property
    def scheme(self) -> Scheme:
        return scheme_of(self.params)

    def memory(self, sdram_width: int | None = None) -> AnyMemory:
        """The engine's view of memory. Its port is as wide as the SDRAM, if there is one."""
        return self.scheme.memory_map(self.params, self.profile, sdram_width, self.operations)


def scheme_of(part: AnySet | AnyMemory) -> Scheme:
    for scheme in SCHEMES.values():
        if isinstance(part, scheme.set_type | scheme.memory_type):
            return scheme
    raise BuildError(f"{part!r} is not a parameter set")


def operations_of(scheme: Scheme, operations: Iterable[Any] | None) -> Operations:
    """The scheme's own operations of these names. One list can so serve both engines of a SoC."""

    def own(operation: Any) -> Any:  # noqa: ANN401 - the memory map refuses what is no operation
        if not isinstance(operation, Enum):
            return operation
        if operation.name not in scheme.operation_type.__members__:
            raise BuildError(f"{scheme.title} has no operation {operation.name}")
        return scheme.operation_type[operation.name]

    return scheme.default_operations if operations is None else tuple(map(own, operations))


def in_order(builds: Iterable[Build]) -> list[Build]:
    """As a SoC has them, whichever was named first."""
    ordered = sorted(builds, key=lambda build: list(SCHEMES).index(build.scheme.name))
    check_schemes(build.params for build in ordered)
    return ordered


def check_schemes(sets: Iterable[AnySet]) -> None:
    """Raises a `BuildError` unless one SoC can have an engine for each of `sets`."""
    seen: dict[str, AnySet] = {}
    for params in sets:
        scheme = scheme_of(params)
        if scheme.name in seen:
            raise BuildError(
                f"a SoC has one engine for {scheme.title}, so it cannot have both "
                f"{seen[scheme.name].name} and {params.name}"
            )
        seen[scheme.name] = params
    if len(seen) > _MOST_ENGINES:
        raise BuildError(
            f"a SoC has at most {_MOST_ENGINES} engines, so it cannot have {len(seen)}"
        )


def engine_verilog(memory: AnyMemory, progress: Announce = silent) -> Path:
    """A cached file that holds the scheme's `module`."""
    return scheme_of(memory).engine_verilog(memory, progress)
