"""Bitstreams of the whole SoC."""

import time
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

from litepqc.cores.kem.interface import KEM, Operation
from litepqc.cores.params import ParameterSet
from litepqc.cores.profiles import Profile
from litepqc.soc import ecp5, tools
from litepqc.soc.boards import Board, Size, find_board
from litepqc.soc.cache import Progress, silent
from litepqc.soc.engine_source import engine_verilog, memory_map
from litepqc.soc.errors import BuildError

_TOP = "litepqc"


@dataclass(frozen=True)
class Report:
    """A placed and routed design. `luts` counts those that carry and hold RAM too."""

    luts: int
    flip_flops: int
    block_rams: int
    mhz: float
    seconds: float
    bitstream: Path


def build(
    board: str | Board,
    params: ParameterSet,
    profile: Profile,
    output: Path,
    *,
    sdram: str | None = None,
    progress: Progress | None = None,
    seed: int = ecp5.SEED,
    operations: tuple[Operation, ...] = KEM,
) -> Report:
    """Builds the SoC for `board` in the folder `output`, where sources and logs remain.

    `sdram` names the board's SDRAM chip, if it is not the usual one, and `seed` is the placer's.
    A design that does not fit or misses timing is a `BuildError`, and leaves no bitstream.
    """
    started, progress = time.monotonic(), progress or silent
    board = find_board(board) if isinstance(board, str) else board
    ecp5.tool_command("nextpnr-ecp5")  # A missing tool must not cost a synthesis.
    ecppack = ecp5.tool_command("ecppack")
    board.chip(sdram)  # A wrong name must not cost an earlier bitstream.
    folder, bitstream = output.absolute(), output / f"{_TOP}.bit"
    try:
        bitstream.unlink(missing_ok=True)
        size = synthesize(
            board, params, profile, folder, sdram=sdram, progress=progress, operations=operations
        )
        if lacking := size.lacks(board):
            raise BuildError(f"the design does not fit {board.name}: it needs {lacking}")
        progress("Placing and routing")
        options = ["--lpf", f"{_TOP}.lpf", "--ignore-loops"]  # The ring oscillators are loops.
        size, mhz = ecp5.place_and_route(folder, _TOP, board.fpga, seed, options)
        progress("Packing the bitstream")
        tools.run("ecppack", [*ecppack, "--compress", f"{_TOP}.config", "unfinished.bit"], folder)
        (folder / "unfinished.bit").replace(bitstream)
    except OSError as error:
        raise BuildError(f"cannot build in {output}: {error}") from error
    return Report(**asdict(size), mhz=mhz, seconds=time.monotonic() - started, bitstream=bitstream)


def synthesize(
    board: Board,
    params: ParameterSet,
    profile: Profile,
    folder: Path,
    *,
    sdram: str | None = None,
    progress: Progress = silent,
    operations: tuple[Operation, ...] = KEM,
) -> Size:
    """Makes the SoC's netlist in `folder`, whether or not it fits."""
    ecp5.tool_command("yosys")
    if not find_spec("litex_boards"):
        raise BuildError(f"litex-boards is missing: {ecp5.ADVICE}")
    from litepqc.soc.board_target import BoardTarget

    folder.mkdir(parents=True, exist_ok=True)
    engine = engine_verilog(
        memory_map(params.code, profile, board.sdram_width, operations), progress
    )
    progress("Generating the SoC")
    soc = BoardTarget(params, profile, board, board.chip(sdram), operations)
    sources = soc.write(folder, _TOP, progress)

    (folder / engine.name).write_text(ecp5.without_zeroed_rams(engine.read_text()))

    progress("Synthesizing")
    return ecp5.synthesize(folder, sources, _TOP)[_TOP]
