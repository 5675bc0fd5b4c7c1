"""All that the SoC's shared code knows of a scheme."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litepqc.cores.engine.contract import Contract
from litepqc.soc.fpga.boards import Board, Size
from litepqc.soc.peripherals.forms import FormFlag
from litepqc.soc.toolchain.cache import Announce


@dataclass(frozen=True)
class Scheme:
    """Each `Any` below is one of the scheme's own types.

    Attributes:
        name: That of its peripheral. Its registers, constants and Verilog modules begin with it.
        region: The name of its buffers on the bus.
        default_operations: Those that an engine has unless others are asked for.
        flags: Those of a command, beside `supplied`.
        memory_map: Takes a set, a profile, the SDRAM's width or None, and the operations.
        constants: Those for the firmware, from a set and a memory map.
        sizes: The numbers that tell one memory map's code from another's.
        least_profile: The smallest that has a name, made to suit a memory of some width.
        predict_size: That of a board's whole SoC, with this engine alone.
        fitting_profiles: For each code of the standard, the named profiles that fit a board.
        choose_profile: Takes a board, a set, a profile or None, and the operations. It gives that
            profile, or else the best that fits, and raises a `BuildError` if there is no room.
    """

    name: str
    title: str
    region: str
    set_type: type[Any]
    profile_type: type[Any]
    memory_type: type[Any]
    operation_type: Any
    status_type: Any
    default_operations: tuple[Any, ...]
    flags: tuple[FormFlag, ...]
    memory_map: Callable[[Any, Any, int | None, tuple[Any, ...]], Any]
    contract: Callable[[Any], Contract]
    engine_verilog: Callable[[Any, Announce], Path]
    constants: Callable[[Any, Any], dict[str, int | str]]
    sizes: Callable[[Any], list[int]]
    least_profile: Callable[[int], Any]
    predict_size: Callable[[Any], Size]
    fitting_profiles: Callable[[Board], dict[str, list[Any]]]
    choose_profile: Callable[[Board, Any, Any, tuple[Any, ...]], Any]

    @property
    def module(self) -> str:
        """The name of its engine in Verilog."""
        return f"{self.name}_engine"

    @property
    def forms(self) -> list[FormFlag]:
        """The flags that are fields of a parameter set."""
        return [flag for flag in self.flags if flag.in_strap]

    def form_of(self, params: object) -> int:
        """The flags of that set's form, from bit 0 up."""
        return sum(getattr(params, form.name) << k for k, form in enumerate(self.forms))
