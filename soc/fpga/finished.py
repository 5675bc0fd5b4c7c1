"""A finished bitstream, whose header says which board it is for.

The sources beside it may be those of a later build that failed, so they cannot be asked.
"""

import re
from pathlib import Path

from litepqc.soc.errors import BuildError
from litepqc.soc.fpga.boards import BOARDS, CLOCK_HZ, Board, find_board

BITSTREAM = "litepqc.bit"

_HEADER_BYTES = 256
_LABEL = re.compile(rb"litepqc: ([\w-]+) at (\d+) baud\0")
_CLOCK = re.compile(rb"engine: (\d+) Hz\0")


def add_label(config: Path, board: Board, clock_hz: int = CLOCK_HZ) -> None:
    """ecppack copies the comments of nextpnr's `config` into the header."""
    with config.open("a") as lines:
        lines.write(f".comment litepqc: {board.name} at {board.baudrate} baud\n")
        lines.write(f".comment engine: {clock_hz} Hz\n")


def clock_of(folder: Path) -> int:
    """That of the engine in the bitstream in `folder`. Without a label, it is the system's."""
    label = _CLOCK.search(_header(folder))
    return int(label[1]) if label else CLOCK_HZ


def board_of(folder: Path) -> Board:
    """The board that the bitstream in `folder` was built for, at the baud rate that it uses."""
    header = _header(folder)
    if label := _LABEL.search(header):
        return find_board(label[1].decode()).at(int(label[2]))
    if (board := _board_of_unlabelled(folder)) and board.fpga.encode() in header:
        return board
    raise BuildError(f"nothing tells which board {folder / BITSTREAM} is for; use openFPGALoader")


def _header(folder: Path) -> bytes:
    try:
        with (folder / BITSTREAM).open("rb") as bitstream:
            return bitstream.read(_HEADER_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        if (folder / "gateware").is_dir():
            raise BuildError(f"{folder} is LiteX's: use the line that its build printed") from None
        raise BuildError(f"{folder} is not a finished build: it has no {BITSTREAM}") from None


def _board_of_unlabelled(folder: Path) -> Board | None:
    """The first release wrote no label. Its constants tell, unless they have been replaced."""
    constants = folder / "generated" / "soc.h"
    if not constants.is_file() or constants.stat().st_mtime > (folder / BITSTREAM).stat().st_mtime:
        return None
    name = re.search(rb'MCELIECE_BOARD "([\w-]+)"', constants.read_bytes())
    return name and BOARDS.get(name[1].decode())
