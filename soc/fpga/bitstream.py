"""Bitstreams of the whole SoC."""

import time
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga import ecp5, seeds, untimed
from litepqc.soc.fpga.bitstream_header import BITSTREAM, add_label
from litepqc.soc.fpga.boards import Board, Size
from litepqc.soc.fpga.defaults import SEED
from litepqc.soc.fpga.design_digest import design_digest
from litepqc.soc.fpga.engine_clock import OF_BOARDS
from litepqc.soc.fpga.tool_logs import PACKING, stage
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import Announce, silent
from litepqc.soc.toolchain.watcher import UNWATCHED, Watcher

_TOP = "litepqc"
ROM = f"{_TOP}_rom.init"
CONSTRAINTS = f"{_TOP}.lpf"
_OPTIONS = ("--lpf", CONSTRAINTS, "--sdf", untimed.SDF, "--ignore-loops")
"""nextpnr's. The ring oscillators are loops."""


@dataclass(frozen=True)
class BuildReport:
    """A placed and routed design. `luts` counts those that carry and hold RAM too.

    The engine's clock is `clock_hz`, and it meets timing up to `mhz`. `seconds_alone` is
    what its `seed` took, with a synthesis and without the waiting for other seeds.
    """

    luts: int
    flip_flops: int
    block_rams: int
    mhz: float
    seconds: float
    bitstream: Path
    clock_hz: int
    dsps: int
    seed: int
    seeds: list[seeds.Trial]
    synthesis_reused: bool
    seconds_alone: float
    digest: str


def build(
    board: Board,
    builds: Sequence[Build],
    output: Path,
    progress: Watcher = UNWATCHED,
    *,
    placer_seeds: Sequence[int] = (SEED,),
    clock_hz: int | None = None,
) -> BuildReport:
    """Builds the SoC for `board` in the folder `output`, where sources and logs remain.

    It keeps the best of the `placer_seeds`. The engines get the highest clock that they meet,
    unless `clock_hz` is one of `ENGINE_CLOCKS`. A design that does not fit or misses timing is a
    `BuildError`, and leaves any earlier bitstream in place.
    """
    started, judge = time.monotonic(), ecp5.engine_judge(OF_BOARDS, clock_hz, board.system_hz)
    ecp5.require("yosys", "nextpnr-ecp5", "ecppack")
    with workplace(output) as folder:
        sources = generate(board, builds, folder, OF_BOARDS.routed_at, progress)
        digest = _digest(board, folder, sources)
        synthesis = ecp5.run_yosys(folder, sources, _TOP, progress)
        if lacking := ecp5.sizes(folder)[_TOP].lacks(board):
            raise BuildError(f"the design does not fit {board.title}: it needs {lacking}")
        task = ecp5.task(folder, _TOP, board.fpga, _OPTIONS)
        best = seeds.route(task, placer_seeds, judge, progress)
        progress(stage(PACKING))
        chosen_hz = OF_BOARDS.choose(best.mhz, clock_hz)
        _pack(board, folder, chosen_hz)
    seconds = time.monotonic() - started
    return BuildReport(
        **asdict(best.routing.size),
        mhz=best.mhz,
        seconds=seconds,
        bitstream=output / BITSTREAM,
        clock_hz=chosen_hz,
        dsps=best.routing.dsps,
        seed=best.seed,
        seeds=best.trials,
        synthesis_reused=synthesis.reused,
        seconds_alone=seconds - best.other_seconds + synthesis.seconds * synthesis.reused,
        digest=digest,
    )


def _pack(board: Board, folder: Path, clock_hz: int) -> None:
    config, draft = folder / f"{_TOP}.config", folder / "unfinished.bit"
    OF_BOARDS.set_clock(config, clock_hz)
    add_label(config, board, clock_hz)
    command = [*ecp5.tool_command("ecppack"), "--compress", config.name, draft.name]
    tools.run("ecppack", command, folder)
    draft.replace(folder / BITSTREAM)


def digest_of(board: Board, builds: Sequence[Build], progress: Announce = silent) -> str:
    """The `digest` that `build` would report now. Nothing is synthesized."""
    with TemporaryDirectory() as name:
        sources = generate(board, builds, Path(name), OF_BOARDS.routed_at, progress)
        return _digest(board, Path(name), sources)


def _digest(board: Board, folder: Path, sources: Sequence[str]) -> str:
    files = [folder / name for name in (*sources, CONSTRAINTS)]
    options = [*ecp5.chip_options(board.fpga), *_OPTIONS]
    return design_digest(files, ecp5.script(sources, _TOP), options)


@contextmanager
def workplace(output: Path) -> Generator[Path]:
    """The folder `output`, in which no other build may be at work."""
    try:
        output.mkdir(parents=True, exist_ok=True)
        with FileLock(output / ".lock", timeout=0):
            yield output.absolute()
    except Timeout:
        raise BuildError(f"another build is at work in {output}") from None
    except OSError as error:
        raise BuildError(f"cannot build in {output}: {error}") from error


def generate(
    board: Board, builds: Sequence[Build], folder: Path, clock_hz: int, progress: Announce = silent
) -> list[str]:
    """Writes the SoC's Verilog, ROM and constraints in `folder`. Returns the Verilog's names."""
    if not find_spec("litex_boards"):
        raise BuildError(f"litex-boards is missing: {ecp5.ADVICE}")
    from litepqc.soc.fpga.board_soc import BoardTarget

    engines = [engine_verilog(each.memory(board.port_width), progress) for each in builds]
    progress("Generating the SoC")
    # Migen names the signals after this variable and its class, and the placement depends on that.
    target = BoardTarget(builds, board, clock_hz)
    sources = target.write(folder, _TOP, progress)
    for engine in engines:
        (folder / engine.name).write_text(ecp5.without_zeroed_rams(engine.read_text()))
    return sources


def synthesize(
    board: Board,
    builds: Sequence[Build],
    folder: Path,
    *,
    progress: Announce = silent,
    with_engine: bool = True,
) -> Size:
    """Makes the SoC's netlist in `folder`, whether or not it fits, and returns its size."""
    ecp5.require("yosys")
    sources = generate(board, builds, folder, OF_BOARDS.routed_at, progress)
    if not with_engine:
        module = builds[0].scheme.module
        engine, declaration = folder / f"{module}.v", f"module {module}("
        engine.write_text(engine.read_text().replace(declaration, f"(* blackbox *) {declaration}"))
    progress("Synthesizing")
    return ecp5.synthesize(folder, sources, _TOP)[_TOP]
