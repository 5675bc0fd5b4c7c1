"""The options by which sim, console and build name one engine, or one of each scheme."""

from __future__ import annotations

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from litepqc.sw.host.cli.options import A_PROFILE, A_SET, Option

if TYPE_CHECKING:
    from litepqc.cores.build import Build
    from litepqc.cores.scheme import AnySet, Operations
    from litepqc.soc.fpga.boards import Board
    from litepqc.soc.fpga.sharing import EngineRequest

_SETS = f"{A_SET}; give one for each scheme that the SoC is to have"
_PROFILE = (
    f"{A_PROFILE}, for the --params before it, or else for all "
    "(default: the fastest, or a board's best)"
)


class _NoteSet(Action):
    def __call__(self, _: object, options: Namespace, name: object, *__: object) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        options.sets = [*options.sets, (name, options.common_profile)]
        options.params, options.profile = name, options.common_profile


class _NoteProfile(Action):
    def __call__(self, _: object, options: Namespace, profile: object, *__: object) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        options.profile = profile
        if options.sets:
            options.sets = [*options.sets[:-1], (options.params, profile)]
        else:
            options.common_profile = profile


def sets_and_profiles(*, required: bool = True) -> Option:
    """`params` and `profile` are then the last set's. `sets` has each name with its profile."""

    def add(parser: ArgumentParser) -> None:
        parser.add_argument(
            "--params", metavar="SET", action=_NoteSet, required=required, help=_SETS
        )
        parser.add_argument("--profile", metavar="PROFILE", action=_NoteProfile, help=_PROFILE)
        parser.set_defaults(sets=[], common_profile=None)

    return add


def requests(options: Namespace) -> list[EngineRequest]:
    """An engine for each `--params`, in the SoC's order."""
    from litepqc.cores.build import check_schemes
    from litepqc.cores.schemes import scheme_of
    from litepqc.soc.fpga.sharing import EngineRequest
    from litepqc.sw.host.profiles import find_profile
    from litepqc.sw.host.schemes import find_set

    named = [(find_set(name), profile) for name, profile in options.sets]
    named.sort(key=lambda pair: scheme_of(pair[0]).number)
    sets = [params for params, _ in named]
    check_schemes(sets)

    def request(params: AnySet, source: str | None) -> EngineRequest:
        profile = None if source is None else find_profile(source, params)
        operations = options.operations and _share(options.operations, params, sets)
        return EngineRequest(params, profile, operations)

    return [request(params, source) for params, source in named]


def _share(operations: Operations, params: AnySet, sets: Iterable[AnySet]) -> Operations:
    """`operations` without those that only another of `sets` has."""
    from litepqc.cores.schemes import scheme_of

    def known(each: AnySet) -> set[str]:
        return set(scheme_of(each).operation_type.__members__)

    others = set[str]().union(*map(known, sets)) - known(params)
    return tuple(operation for operation in operations if operation.name not in others)


def builds_for(wanted: list[EngineRequest], board: Board | None) -> list[Build]:
    """Each has the profile that was named, or else the best for the board, or else the fastest."""
    from litepqc.cores.build import Build
    from litepqc.soc.fpga.sharing import choose_builds
    from litepqc.sw.host.profiles import find_profile

    if board:
        return choose_builds(board, wanted)
    return [
        Build(params, profile or find_profile(None, params), operations)
        for params, profile, operations in wanted
    ]


def title(builds: list[Build], place: str) -> str:
    sets = " and ".join(build.params.name for build in builds)
    profiles = " and ".join(build.profile.name for build in builds)
    return f"{sets} for {place}, {'profiles' if builds[1:] else 'profile'} {profiles}"


def names(builds: list[Build]) -> dict[str, object]:
    """For `--json`: those of the first engine, and a list of any `beside` it."""
    first, *beside = ({"params": b.params.name, "profile": b.profile.name} for b in builds)
    return {**first, "beside": beside} if beside else {**first}
