"""build, load and boards: bitstreams for real boards."""

from __future__ import annotations

import shlex
import shutil
import subprocess
import sys
from argparse import Namespace
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from litepqc.soc.errors import BuildError
from litepqc.soc.fpga.boards import BOARDS, Board, find_board
from litepqc.soc.fpga.finished import BITSTREAM, board_of, clock_of
from litepqc.sw.host.cli.options import (
    JSON,
    OPERATIONS,
    PARAMS,
    PLACER_SEED,
    PROFILE,
    command,
    flag,
    one_of,
    option,
    positive,
    timing,
)
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.errors import DeviceError, InputError

if TYPE_CHECKING:
    from litepqc.cores.mceliece.params import ParameterSet
    from litepqc.cores.mceliece.profiles import Profile

_LOADER = "openFPGALoader"
_TO_FLASH = ("--write-flash",)


@command("list the boards, and the sets and profiles that fit each", JSON)
def boards(options: Namespace) -> None:
    from litepqc.cores.mceliece.params import CODES
    from litepqc.soc.fpga.fit import profiles_that_fit

    lines: list[str] = []
    fields: dict[str, object] = {}
    for board in BOARDS.values():
        fits = {
            name: [profile.name for profile in profiles]
            for name, code in CODES.items()
            if (profiles := profiles_that_fit(board.name, code))
        }
        lines.append(f"{board.name} ({board.fpga}, {board.baudrate} baud)")
        lines += [f"  {name:17}{', '.join(profiles)}" for name, profiles in fits.items()]
        fields[board.name] = {
            "fpga": board.fpga,
            "baud": board.baudrate,
            "sdram": board.sdram_options,
            "sets": fits,
        }
    lines.append("\nA set's f, pc and pcf forms fit with it. The default profile is none of these,")
    lines.append("but the best that `litepqc explore` finds.")
    report(options, "\n".join(lines), boards=fields)


@command(
    "build a bitstream for a board",
    option("--board", "NAME", "see `litepqc boards`", required=True),
    PARAMS,
    PROFILE,
    OPERATIONS,
    option("--sdram", "CHIP", "the SDRAM chip, if not the usual one"),
    option("--baud", "RATE", "of the serial port; default: the board's", type=positive),
    timing("the highest that the routed design meets"),
    option("--output", "DIR", "default: build/BOARD-SET-PROFILE"),
    PLACER_SEED,
    one_of(
        flag("--load", "then load it with openFPGALoader"),
        flag("--generate-only", "write the sources, and stop before synthesis"),
    ),
    JSON,
)
def build(options: Namespace) -> None:
    from litepqc.soc.fpga import bitstream
    from litepqc.sw.host.cli.choices import profile_for
    from litepqc.sw.host.progress import Progress
    from litepqc.sw.host.schemes.mceliece import parameter_sets

    params = parameter_sets.parameter_set(options.params)
    board = find_board(options.board).at(options.baud).with_sdram_rate(options.sdram_rate)
    chip, profile = board.chip(options.sdram), profile_for(options, params)
    if options.load:
        _require_loader("--load")
    output = Path(options.output or f"build/{board.name}-{params.name}-{profile.name}")
    if options.generate_only:
        return _generate(options, board, params, profile, output)

    with Progress() as progress, _earlier_bitstream_noted(output):
        progress.preface = f"Building in {output}. Placing and routing can take most of an hour."
        built = bitstream.build(
            board,
            params,
            profile,
            output,
            sdram=chip,
            progress=progress,
            seed=options.placer_seed,
            clock_hz=options.clock,
            operations=options.operations,
        )

    commands = _commands(board, built.bitstream)
    if options.load:
        _run_loader(commands["load"], "the bitstream is built, but this failed")

    clock = f"{built.clock_hz / 1e6:g}"
    text = f"""\
{params.name} for {board.name}, profile {profile.name}, built in {built.seconds:.0f} s
  LUTs        {built.luts:,} of {board.luts:,}
  block RAMs  {built.block_rams} of {board.block_rams}
  clock       {clock} MHz; the engine meets timing up to {built.mhz:.1f} MHz

{"It is loaded. To load it again" if options.load else "To load it"}, and to open its console:
  {commands["load"]}
  {commands["terminal"]}"""
    figures = vars(built) | {"bitstream": str(built.bitstream)}
    report(options, text, **_names(board, params, profile), **figures, **commands)


@command(
    "load a finished build's bitstream into its board",
    option("folder", "DIR", "the output folder of `litepqc build`"),
    flag("--flash", "write it to the flash, from which the board starts"),
    JSON,
)
def load(options: Namespace) -> None:
    folder = Path(options.folder)
    if folder.name == BITSTREAM and folder.is_file():
        folder = folder.parent
    board = board_of(folder)
    _require_loader("load")
    commands = _commands(board, folder / BITSTREAM, flash=options.flash)
    _run_loader(commands["load"], "this failed")
    place = "flash" if options.flash else "FPGA, until the power goes"
    text = f"{folder / BITSTREAM} is in the {board.name}'s {place}. To open its console:"
    fields = {"board": board.name, "baud": board.baudrate, "bitstream": str(folder / BITSTREAM)}
    fields |= {"clock_hz": clock_of(folder), "flash": options.flash}
    report(options, f"{text}\n  {commands['terminal']}", **fields, **commands)


def _generate(
    options: Namespace, board: Board, params: ParameterSet, profile: Profile, output: Path
) -> None:
    from litepqc.soc.fpga import bitstream
    from litepqc.soc.fpga.routed import known_clock
    from litepqc.soc.schemes.mceliece.engine_source import memory_map
    from litepqc.sw.host.progress import Progress

    memory = memory_map(params.code, profile, board.port_width, options.operations)
    clock_hz = options.clock or known_clock(board, memory)
    with Progress() as progress, bitstream.workplace(output) as folder:
        sources = bitstream.generate(
            board,
            params,
            profile,
            folder,
            sdram=options.sdram,
            progress=progress,
            operations=options.operations,
            clock_hz=clock_hz,
        )
    files = [str(output / name) for name in (*sources, bitstream.ROM, bitstream.CONSTRAINTS)]
    title = f"{params.name} for {board.name}, profile {profile.name}, not synthesized:"
    fields = _names(board, params, profile) | {"clock_hz": clock_hz, "files": files}
    report(options, "\n  ".join([title, *files]), **fields)
    _note_earlier_bitstream(output)


def _names(board: Board, params: ParameterSet, profile: Profile) -> dict[str, object]:
    names = {"params": params.name, "board": board.name, "profile": profile.name}
    return {**names, "baud": board.baudrate}


@contextmanager
def _earlier_bitstream_noted(output: Path) -> Generator[None]:
    """Or the bitstream in the folder could be taken for that of the build that failed."""
    try:
        yield
    except BuildError as error:
        if not (output / BITSTREAM).is_file():
            raise
        raise BuildError(f"{error}\n{output / BITSTREAM} is still the earlier one") from error
    except KeyboardInterrupt:
        _note_earlier_bitstream(output)
        raise


def _note_earlier_bitstream(output: Path) -> None:
    if (output / BITSTREAM).is_file():
        print(f"litepqc: {output / BITSTREAM} is still the earlier one", file=sys.stderr)


def _require_loader(what: str) -> None:
    if not shutil.which(_LOADER):
        raise InputError(f"{what} needs {_LOADER} on the PATH")


def _run_loader(command: str, failure: str) -> None:
    if subprocess.run(shlex.split(command), stdout=2).returncode:  # Our own output may be JSON.
        raise DeviceError(f"{failure}: {command}")


def _commands(board: Board, path: Path, *, flash: bool = False) -> dict[str, str]:
    """The lines that load the bitstream at `path`, and open the board's console."""
    file = f"./{path}" if str(path).startswith("-") else str(path)  # It must not be an option.
    loader = [_LOADER, "--board", board.loader, *(_TO_FLASH if flash else ()), file]
    return {"load": shlex.join(loader), "terminal": shlex.join(_terminal_command(board))}


def _terminal_command(board: Board) -> list[str]:
    """litex_term is installed beside this Python, which is often not on the user's PATH."""
    program = Path(sys.executable).with_name("litex_term")
    # The ULX3S has an FTDI bridge, and the Colorlights' carrier a USB CDC one.
    port = "/dev/ttyUSB0" if board.loader == "ulx3s" else "/dev/ttyACM0"
    return [
        str(program) if program.exists() else program.name,
        "--speed",
        str(board.baudrate),
        port,
    ]
