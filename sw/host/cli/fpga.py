"""build and boards: bitstreams for real boards."""

import shlex
import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from litepqc.cores.params import CODES
from litepqc.soc import bitstream
from litepqc.soc.boards import BOARDS, CLOCK_HZ, Board, find_board
from litepqc.soc.fit import profiles_that_fit
from litepqc.sw.host import sizes
from litepqc.sw.host.cli.common import profile_for, report
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.progress import Progress

_LOADER = "openFPGALoader"


def boards(options: Namespace) -> None:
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
    lines.append("\nThe first profile is the default. A set's f, pc and pcf forms fit with it.")
    report(options, "\n".join(lines), boards=fields)


def build(options: Namespace) -> None:
    params, board = sizes.parameter_set(options.params), find_board(options.board)
    chip, profile = board.chip(options.sdram), profile_for(options, params)
    if options.load and not shutil.which(_LOADER):
        raise InputError(f"--load needs {_LOADER} on the PATH")
    output = Path(options.output or f"build/{board.name}-{params.name}-{profile.name}")

    with Progress() as progress:
        progress.preface = f"Building in {output}. Placing and routing can take most of an hour."
        built = bitstream.build(
            board,
            params,
            profile,
            output,
            sdram=chip,
            progress=progress,
            seed=options.placer_seed,
            operations=options.operations,
        )

    load = [_LOADER, "--board", board.loader, str(built.bitstream)]
    commands = {"load": shlex.join(load), "terminal": shlex.join(_terminal_command(board))}
    if options.load and subprocess.run(load, stdout=2).returncode:  # Our own output may be JSON.
        raise DeviceError(f"the bitstream is built, but this failed: {commands['load']}")

    text = f"""\
{params.name} for {board.name}, profile {profile.name}, built in {built.seconds:.0f} s
  LUTs        {built.luts:,} of {board.luts:,}
  block RAMs  {built.block_rams} of {board.block_rams}
  clock       {CLOCK_HZ / 1e6:g} MHz; meets timing up to {built.mhz:.1f} MHz

{"It is loaded. To load it again" if options.load else "To load it"}, and to open its console:
  {commands["load"]}
  {commands["terminal"]}"""
    names = {"params": params.name, "board": board.name, "profile": profile.name}
    report(options, text, **names, **vars(built) | {"bitstream": str(built.bitstream)}, **commands)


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
