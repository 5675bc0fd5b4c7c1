"""Divides a board among the engines that its SoC is to have."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from litepqc.cores.build import Build, check_schemes
from litepqc.cores.errors import BuildError
from litepqc.cores.scheme import AnyProfile, AnySet, Operations
from litepqc.cores.schemes import scheme_of
from litepqc.soc.fpga.boards import SOC_SIZE, Chip
from litepqc.soc.fpga.fit import fit_of

_FURTHER_LUTS, _FURTHER_BLOCK_RAMS = 1_500, 2
"""What the SoC needs for each further engine: registers, a crossing, SDRAM ports, firmware."""


class EngineRequest(NamedTuple):
    """An engine whose `profile` may be left to the board."""

    params: AnySet
    profile: AnyProfile | None = None
    operations: Operations | None = None

    def at_least(self, sdram_width: int) -> Build:
        """With its own profile, or else with the smallest."""
        profile = self.profile or scheme_of(self.params).least_profile(sdram_width)
        return Build(self.params, profile, self.operations)


def choose_builds(chip: Chip, requests: Sequence[EngineRequest]) -> list[Build]:
    """A build for each request. Raises a `BuildError` if they plainly cannot fit together.

    The scheme with the highest number chooses first, in what the others leave at their smallest.
    So the first scheme, whose profiles can fill any chip, has what remains.
    """
    check_schemes(request.params for request in requests)
    builds = [request.at_least(chip.port_width) for request in requests]
    turns = sorted(range(len(builds)), key=lambda k: -builds[k].scheme.number)
    for k in turns:
        build, others = builds[k], builds[:k] + builds[k + 1 :]
        fit, left = fit_of(build.scheme), _left_by(others, chip)
        try:
            if not requests[k].profile:
                builds[k] = replace(build, profile=fit.best(left, build))
            elif reason := fit.refusal(left, build):
                raise BuildError(reason)
        except BuildError as error:
            if not others:
                raise
            names = " and ".join(other.params.name for other in others)
            raise type(error)(f"beside {names}, {error}") from None
    return builds


def lacking(chip: Chip, builds: Sequence[Build]) -> str:
    """In words, what `chip` has too little of to route them. It is empty if they should fit."""
    first, *others = builds
    left = _left_by(others, chip)
    size, _ = fit_of(first.scheme).takes(chip, first)
    return size.lacks(replace(left, luts=left.routable_luts))


def _left_by(others: Sequence[Build], chip: Chip) -> Chip:
    """`chip`, less what those engines take."""
    for other in others:
        size, dsps = fit_of(other.scheme).needs(chip, other)
        luts = size.luts - SOC_SIZE.luts + _FURTHER_LUTS
        block_rams = size.block_rams - SOC_SIZE.block_rams + _FURTHER_BLOCK_RAMS
        chip = replace(
            chip,
            luts=max(chip.luts - luts, 0),
            taken_luts=chip.taken_luts + min(luts, chip.luts),
            block_rams=max(chip.block_rams - block_rams, 0),
            dsps=max(chip.dsps - dsps, 0),
        )
    return chip
