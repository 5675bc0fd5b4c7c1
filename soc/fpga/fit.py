"""Fits an engine to a chip, without waiting for synthesis."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from litepqc.cores.errors import BuildError, NoRoomError
from litepqc.cores.scheme import AnyProfile, AnyScheme, Operations
from litepqc.soc.fpga.boards import DOUBT, SOC_SIZE, Chip, Size
from litepqc.soc.parts import find_part


@dataclass(frozen=True)
class Fit:
    """It tries the scheme's named profiles. A subclass may search among others too.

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
        """For each code of the standard that an engine can do all with, the profiles that fit."""
        scheme, whole = self.scheme, self.scheme.default_operations
        return {
            params.code_name: self.that_fit(chip, params, whole)
            for params in scheme.sets.values()
            if params == params.plain and scheme.usual_operations(params) == whole
        }

    def that_fit(self, chip: Chip, params: Any, operations: Operations) -> list[Any]:  # noqa: ANN401
        """The named profiles with which `params` fits the chip, fastest first."""

        def fits(profile: AnyProfile) -> bool:
            memory = self.scheme.memory_map(params, profile, chip.port_width, operations)
            size = self.predict_size(memory)
            return (
                size.luts <= chip.shared_luts
                and size.block_rams <= chip.block_rams
                and self.dsps(memory) <= chip.dsps
            )

        return list(filter(fits, self.scheme.profiles.values()))

    def choose(self, chip: Chip, params: Any, profile: Any, operations: Operations) -> Any:  # noqa: ANN401
        """`profile`, or else the largest that fits. One that plainly cannot is a `BuildError`."""
        fitting = self.that_fit(chip, params, operations)
        refusal = BuildError if profile else NoRoomError
        profile = profile or (fitting[0] if fitting else self.scheme.least_profile(chip.port_width))
        memory = self.scheme.memory_map(params, profile, chip.port_width, operations)
        size, dsps = self.predict_size(memory), self.dsps(memory)
        if dsps > chip.dsps:
            lacking = f"{dsps} multipliers of its {chip.dsps}"
        elif size.luts > DOUBT * chip.luts or size.block_rams > DOUBT * chip.block_rams:
            lacking = f"about {size.lacks(chip)}"
        else:
            return profile
        advice = f"profile {fitting[0].name} fits" if fitting else "no named profile fits"
        raise refusal(
            f"{params.code_name} does not fit {chip.name} with profile {profile.name}: "
            f"it needs {lacking}, and {advice}"
        )


def fit_of(scheme: AnyScheme) -> Fit:
    """A scheme with no prediction is taken to fit, and synthesis has the last word."""
    part = find_part(scheme, "fit")
    return part.FIT if part else Fit(scheme)
