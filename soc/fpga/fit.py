"""Fits an engine to a chip, without waiting for synthesis."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError, NoRoomError, refusals
from litepqc.cores.scheme import AnyProfile, AnyScheme
from litepqc.soc.fpga.boards import SOC_SIZE, Chip, Size
from litepqc.soc.parts import find_part

_DOUBT = 1.1
"""A design is refused before synthesis only if it is predicted to need this much of a chip."""


@dataclass(frozen=True)
class Fit:
    """Predicts what an engine takes, and chooses among its scheme's named profiles.

    Attributes:
        predict_size: From a memory map, that of a board's whole SoC with this engine alone.
        dsps: From a memory map, the multipliers that the engine takes.
        cores: The titles of those whose area is reported, by their paths in the engine.
    """

    scheme: AnyScheme
    predict_size: Callable[[Any], Size] = lambda _: SOC_SIZE
    dsps: Callable[[Any], int] = lambda _: 0
    cores: Mapping[str, str] = field(default_factory=dict[str, str])

    def fitting_profiles(self, chip: Chip) -> dict[str, list[AnyProfile]]:
        """The profiles that fit, for each standard code whose engine can have every operation."""
        scheme, least = self.scheme, self.scheme.least_profile(chip.port_width)
        return {
            params.code_name: self.that_fit(chip, Build(params, least))
            for params in scheme.sets.values()
            if params == params.plain
            and scheme.usual_operations(params) == scheme.default_operations
        }

    def needs(self, chip: Chip, build: Build) -> tuple[Size, int]:
        """The size of the plainest SoC with `build` alone, and its DSPs."""
        memory = build.memory(chip.port_width)
        return refusals(build.profile, lambda: self.predict_size(memory)), self.dsps(memory)

    def takes(self, chip: Chip, build: Build) -> tuple[Size, int]:
        """The same, with what the chip's own SoC has besides."""
        size, dsps = self.needs(chip, build)
        return size + chip.extra_size, dsps + chip.extra_dsps

    def that_fit(self, chip: Chip, build: Build) -> list[AnyProfile]:
        """The named profiles with which `build` would fit the chip, fastest first."""

        def fits(profile: AnyProfile) -> bool:
            try:
                size, dsps = self.takes(chip, replace(build, profile=profile))
            except BuildError:  # It does not suit the SDRAM's width.
                return False
            return not size.lacks(replace(chip, luts=chip.shared_luts)) and dsps <= chip.dsps

        return list(filter(fits, self.scheme.profiles.values()))

    def best(self, chip: Chip, least: Build) -> AnyProfile:
        """The fastest profile that fits, or else that of `least` unless it plainly cannot."""
        if fitting := self.that_fit(chip, least):
            return fitting[0]
        if reason := self.refusal(chip, least):
            raise NoRoomError(reason)
        return least.profile

    def refusal(self, chip: Chip, build: Build) -> str:
        """Why `build` plainly cannot fit. It is empty if synthesis is worth a try."""
        size, dsps = self.takes(chip, build)
        if dsps > chip.dsps:
            lacking = f"{dsps} multipliers of its {chip.dsps}"
        elif size.luts > _DOUBT * chip.luts or size.block_rams > _DOUBT * chip.block_rams:
            lacking = f"about {size.lacks(chip)}"
        else:
            return ""
        fitting = self.that_fit(chip, build)
        advice = f"profile {fitting[0].name} fits" if fitting else "no named profile fits"
        return (
            f"{build.params.code_name} does not fit {chip.title} with profile {build.profile.name}"
            f": it needs {lacking}, and {advice}"
        )


def fit_of(scheme: AnyScheme) -> Fit:
    """A scheme with no prediction is taken to fit, and synthesis has the last word."""
    part = find_part(scheme, "fit")
    return part.FIT if part else Fit(scheme)
