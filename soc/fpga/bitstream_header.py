"""A finished bitstream, whose header says which board it is for.

The sources beside it may be those of a later build that failed, so they cannot be asked.
"""

import re
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.soc.fpga.boards import Board, find_board

BITSTREAM = "litepqc.bit"

_HEADER_BYTES = 256
_LABEL = re.compile(rb"litepqc: ([\w-]+) at (\d+) baud\0engine: (\d+) Hz\0")


def add_label(config: Path, board: Board, clock_hz: int) -> None:
    """ecppack copies the comments of nextpnr's `config` into the header."""
    with config.open("a") as lines:
        lines.write(f".comment litepqc: {board.name} at {board.baudrate} baud\n")
        lines.write(f".comment engine: {clock_hz} Hz\n")


def read_label(folder: Path) -> tuple[Board, int]:
    """The board of the bitstream in `folder`, at the baud rate in use, and its engine's clock."""
    if label := _LABEL.search(_header(folder)):
        return find_board(label[1].decode()).at(int(label[2])), int(label[3])
    raise BuildError(f"nothing tells which board {folder / BITSTREAM} is for; use openFPGALoader")


def _header(folder: Path) -> bytes:
    try:
        with (folder / BITSTREAM).open("rb") as bitstream:
            return bitstream.read(_HEADER_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        if (folder / "gateware").is_dir():
            raise BuildError(f"{folder} is LiteX's: use the line that its build printed") from None
        raise BuildError(f"{folder} is not a finished build: it has no {BITSTREAM}") from None
