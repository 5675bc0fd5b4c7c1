"""One engine that a SoC is to have."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from litepqc.cores.errors import BuildError
from litepqc.cores.scheme import AnyMemory, AnyProfile, AnyScheme, AnySet, Operations
from litepqc.cores.schemes import scheme_of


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
    def scheme(self) -> AnyScheme:
        return scheme_of(self.params)

    def memory(self, sdram_width: int | None = None) -> AnyMemory:
        """The engine's view of memory. Its port is as wide as the SDRAM, if there is one."""
        return self.scheme.memory_map(self.params, self.profile, sdram_width, self.operations)


def operations_of(scheme: AnyScheme, operations: Iterable[Any] | None) -> Operations:
    """The scheme's own operations of these names. One list can so serve all engines of a SoC."""

    def own(operation: Any) -> Any:  # noqa: ANN401 - the memory map refuses what is no operation
        if not isinstance(operation, Enum):
            return operation
        if operation.name not in scheme.operation_type.__members__:
            raise BuildError(f"{scheme.title} has no operation {operation.name}")
        return scheme.operation_type[operation.name]

    return scheme.default_operations if operations is None else tuple(map(own, operations))


def in_order(builds: Iterable[Build]) -> list[Build]:
    """As a SoC has them, whichever was named first."""
    ordered = sorted(builds, key=lambda build: build.scheme.number)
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
