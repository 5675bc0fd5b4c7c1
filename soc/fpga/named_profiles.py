"""Fits a scheme to a board by trying its named profiles, without waiting for synthesis."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from litepqc.soc.errors import BuildError, NoRoomError
from litepqc.soc.fpga.boards import DOUBT, Board, Size


@dataclass(frozen=True)
class NamedProfiles:
    """Each `Any` below is one of the scheme's own types.

    Attributes:
        profiles: By their names, the fastest first.
        memory_map: As for a `Scheme`. Its result is what the other two take.
    """

    profiles: Mapping[str, Any]
    memory_map: Callable[[Any, Any, int | None, tuple[Any, ...]], Any]
    predict_size: Callable[[Any], Size]
    dsps: Callable[[Any], int] = lambda _: 0

    def that_fit(self, board: Board, params: Any, operations: tuple[Any, ...]) -> list[Any]:  # noqa: ANN401
        def fits(profile: object) -> bool:
            memory = self.memory_map(params, profile, board.port_width, operations)
            size = self.predict_size(memory)
            return (
                size.luts <= board.shared_luts
                and size.block_rams <= board.block_rams
                and self.dsps(memory) <= board.dsps
            )

        return list(filter(fits, self.profiles.values()))

    def choose(self, board: Board, params: Any, profile: Any, operations: tuple[Any, ...]) -> Any:  # noqa: ANN401
        """`profile`, or else the largest that fits. One that plainly cannot is a `BuildError`."""
        fitting = self.that_fit(board, params, operations)
        refusal = BuildError if profile else NoRoomError
        profile = profile or (fitting[0] if fitting else [*self.profiles.values()][-1])
        memory = self.memory_map(params, profile, board.port_width, operations)
        size, dsps = self.predict_size(memory), self.dsps(memory)
        if dsps > board.dsps:
            lacking = f"{dsps} multipliers of its {board.dsps}"
        elif size.luts > DOUBT * board.luts or size.block_rams > DOUBT * board.block_rams:
            lacking = f"about {size.lacks(board)}"
        else:
            return profile
        advice = f"profile {fitting[0].name} fits" if fitting else "no named profile fits"
        raise refusal(
            f"{params.code_name} does not fit {board.name} with profile {profile.name}: "
            f"it needs {lacking}, and {advice}"
        )
