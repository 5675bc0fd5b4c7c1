"""Whether a target's SoC can take the engine, and with which profile."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError, NoRoomError
from litepqc.cores.schemes import scheme_of
from litepqc.soc.fpga.boards import Chip
from litepqc.soc.fpga.sharing import EngineRequest, choose_builds, lacking
from litepqc.soc.targets.chips import chip_left_by
from litepqc.soc.targets.job import Job

NO_SERIAL_PORT = "it has no serial port: choose one with its --uart-name, such as jtag_uart"
_NO_LINE = (None, "stub", "stream", "sim", "crossover", "crossover+uartbone", "uartbone")


def suits_firmware(soc: Any) -> bool:  # noqa: ANN401 - a SoC has what its target gave it
    return soc.cpu_type == "vexriscv"


def check(soc: Any, uart: str | None, job: Job, notes: list[str]) -> None:  # noqa: ANN401
    """Refuses a SoC that lacks what the engine, the BIOS or any firmware needs."""
    if not hasattr(soc, "sdram"):
        raise BuildError(
            "it has too little memory: the engine needs an SDRAM that LiteDRAM drives, "
            "and this SoC has none"
        )
    if not soc.cpu_type:
        raise BuildError("it has no CPU to start its SDRAM: choose one with its --cpu-type")
    if not suits_firmware(soc):
        unsuited = f"needs --cpu-type vexriscv, and this CPU is {soc.cpu_type}"
        if job.ip:
            raise BuildError(f"--ethernet is served by our firmware, which {unsuited}")
        notes.append(f"The SoC is built without our firmware, which {unsuited}.")
    if uart in _NO_LINE:
        raise BuildError(NO_SERIAL_PORT)
    if suits_firmware(soc) and not hasattr(soc, "timer0"):
        raise BuildError("it has no timer, which the firmware needs")
    if not soc.integrated_rom_size:
        raise BuildError("its BIOS is not in the FPGA, and so would not be in the bitstream")


def choose(soc: Any, job: Job, notes: list[str]) -> list[Build]:  # noqa: ANN401
    """Each engine with the job's profile, or else the best for what `soc` leaves free."""
    name, knows_cpu = f"the {soc.platform.device}", suits_firmware(soc)
    chip = chip_left_by(soc, name) if knows_cpu else None
    if chip is None:
        unknown = name if knows_cpu else f"the CPU {soc.cpu_type}"
        notes.append(f"The size of {unknown} is not known, so nor is the fit.")
        width = soc.sdram.crossbar.controller.data_width
        return [request.at_least(width) for request in job.requests]
    chip = replace(chip, ethernet=job.ip is not None)
    try:
        builds = choose_builds(chip, job.requests)
        has_choice = not any(request.profile for request in job.requests)
        if has_choice and (short := lacking(chip, builds)):
            raise NoRoomError(f"no profile of this set fits {chip.title}: it needs about {short}")
    except NoRoomError as error:
        advice = _advice(chip, job.requests)
        raise BuildError(f"it has no room: {error} beside the SoC{advice}") from None
    return builds


def _advice(chip: Chip, requests: list[EngineRequest]) -> str:
    """Names the most operations that do fit."""
    usual, *others = (scheme_of(request.params).default_operations for request in requests)
    if any([o.name for o in other] != [o.name for o in usual] for other in others):
        return ""  # A KEM and a signer share too few names for one list.
    for some in (*combinations(usual, 2), *combinations(usual, 1)):
        builds = [
            EngineRequest(request.params, None, some).at_least(chip.port_width)
            for request in requests
        ]
        if not lacking(chip, builds):
            return f". It has room for --operations {','.join(each.name.lower() for each in some)}"
    return ""
