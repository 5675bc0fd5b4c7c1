"""Bitstreams of the whole SoC."""

import time
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock, Timeout

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga import ecp5, engine_clock, untimed
from litepqc.soc.fpga.bitstream_header import BITSTREAM, add_label
from litepqc.soc.fpga.boards import CLOCK_HZ, Board, Size
from litepqc.soc.fpga.defaults import SEED
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import Announce, silent

_TOP = "litepqc"
ROM = f"{_TOP}_rom.init"
CONSTRAINTS = f"{_TOP}.lpf"


@dataclass(frozen=True)
class BuildReport:
    """A placed and routed design. `luts` counts those that carry and hold RAM too.

    The engine's clock is `clock_hz`, and it meets timing up to `mhz`.
    """

    luts: int
    flip_flops: int
    block_rams: int
    mhz: float
    seconds: float
    bitstream: Path
    clock_hz: int
    dsps: int


def build(
    board: Board,
    builds: Sequence[Build],
    output: Path,
    progress: Announce = silent,
    *,
    seed: int = SEED,
    clock_hz: int | None = None,
) -> BuildReport:
    """Builds the SoC for `board` in the folder `output`, where sources and logs remain.

    `seed` is the placer's. The engines get the highest clock that they meet, unless `clock_hz` is
    one of `ENGINE_CLOCKS`. A design that does not fit or misses timing is a `BuildError`, and
    leaves any earlier bitstream in place.
    """
    started = time.monotonic()
    ecp5.tool_command("nextpnr-ecp5")  # A missing tool must not cost a synthesis.
    ecppack = ecp5.tool_command("ecppack")
    with workplace(output) as folder:
        size = synthesize(board, builds, folder, progress=progress)
        if lacking := size.lacks(board):
            raise BuildError(f"the design does not fit {board.name}: it needs {lacking}")
        progress("Placing and routing")
        options = ["--lpf", CONSTRAINTS, "--ignore-loops"]  # The ring oscillators are loops.
        routing = ecp5.route(folder, _TOP, board.fpga, seed, [*options, "--sdf", untimed.SDF])
        routed_at = engine_clock.ROUTED_AT / 1e6
        [mhz] = (clock.reaches for clock in routing.clocks if clock.asked == routed_at)
        clock_hz = engine_clock.choose(mhz, clock_hz)
        untimed.check_ecp5(folder / f"{_TOP}.json", CLOCK_HZ / 1e6, {routed_at: clock_hz / 1e6})
        progress("Packing the bitstream")
        engine_clock.set_clock(folder / f"{_TOP}.config", clock_hz)
        add_label(folder / f"{_TOP}.config", board, clock_hz)
        tools.run("ecppack", [*ecppack, "--compress", f"{_TOP}.config", "unfinished.bit"], folder)
        (folder / "unfinished.bit").replace(folder / BITSTREAM)
    seconds = time.monotonic() - started
    size, path = asdict(routing.size), output / BITSTREAM
    return BuildReport(
        **size, mhz=mhz, seconds=seconds, bitstream=path, clock_hz=clock_hz, dsps=routing.dsps
    )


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
    """Makes the SoC's netlist in `folder`, whether or not it fits."""
    ecp5.tool_command("yosys")
    sources = generate(board, builds, folder, engine_clock.ROUTED_AT, progress)
    if not with_engine:
        module = builds[0].scheme.module
        engine, declaration = folder / f"{module}.v", f"module {module}("
        engine.write_text(engine.read_text().replace(declaration, f"(* blackbox *) {declaration}"))
    progress("Synthesizing")
    return ecp5.synthesize(folder, sources, _TOP)[_TOP]
