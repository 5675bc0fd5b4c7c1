"""Whether a target's SoC can take the engine, and with which profile."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from litepqc.cores.mceliece.interface import KEM
from litepqc.cores.mceliece.profiles import SMALL, Profile
from litepqc.soc.errors import BuildError
from litepqc.soc.fpga.boards import Board
from litepqc.soc.fpga.fit import choose_profile
from litepqc.soc.schemes.mceliece.engine_source import memory_map
from litepqc.soc.schemes.mceliece.exploration import NoRoomError, explore
from litepqc.soc.schemes.mceliece.prediction.logic import predict_size
from litepqc.soc.stock.chips import room
from litepqc.soc.stock.job import Job

NO_SERIAL_PORT = "it has no serial port: choose one with its --uart-name, such as jtag_uart"
_NO_LINE = (None, "stub", "stream", "sim", "crossover", "crossover+uartbone", "uartbone")


def check(soc: Any, uart: str | None) -> None:  # noqa: ANN401 - a SoC has what its target gave it
    """Refuses a SoC that lacks what the engine or the firmware needs."""
    if not hasattr(soc, "sdram"):
        raise BuildError(
            "it has too little memory: the engine needs 2 MiB or more of an SDRAM that LiteDRAM "
            "drives, and this SoC has none"
        )
    if soc.cpu_type != "vexriscv":
        cpu = f"its CPU is {soc.cpu_type}" if soc.cpu_type else "it has no CPU"
        raise BuildError(f"{cpu}, and the firmware needs --cpu-type vexriscv")
    if uart in _NO_LINE:
        raise BuildError(NO_SERIAL_PORT)
    if not hasattr(soc, "timer0"):
        raise BuildError("it has no timer, which the firmware needs")
    if not soc.integrated_rom_size:
        raise BuildError("its BIOS is not in the FPGA, and so would not be in the bitstream")


def choose(soc: Any, job: Job, notes: list[str]) -> Profile:  # noqa: ANN401
    """The job's profile, or else the best for the room that `soc` leaves."""
    board, code = room(soc, f"the {soc.platform.device}"), job.params.code
    if board is None:
        notes.append(f"The size of the {soc.platform.device} is not known, so nor is the fit.")
        width = soc.sdram.crossbar.controller.data_width
        return job.profile or replace(SMALL, strip=max(SMALL.strip, width))
    if job.profile:
        return choose_profile(board, code, job.profile, job.operations)
    try:
        return explore(board, code, operations=job.operations).best.profile
    except NoRoomError as error:
        raise BuildError(f"it has no room: {error} beside the SoC{_advice(board, job)}") from None


def _advice(board: Board, job: Job) -> str:
    """Names the most operations that do fit."""
    code, usable = job.params.code, replace(board, luts=board.routable_luts)
    profile = SMALL.suited_to(code, board.port_width)
    for some in (*combinations(KEM, 2), *combinations(KEM, 1)):
        if not predict_size(memory_map(code, profile, board.port_width, some)).lacks(usable):
            return f". It has room for --operations {','.join(each.name.lower() for each in some)}"
    return ""
