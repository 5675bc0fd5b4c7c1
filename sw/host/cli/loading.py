"""What the commands say and do about a bitstream once it is built."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.sw.host.errors import DeviceError, InputError

LOADER = "openFPGALoader"


@contextmanager
def earlier_bitstream_noted(bitstream: Path) -> Generator[None]:
    """Says so if a build fails and leaves an earlier bitstream, which could pass for a new one."""
    try:
        yield
    except BuildError as error:
        if not bitstream.is_file():
            raise
        raise BuildError(f"{error}\n{bitstream} is still the earlier one") from error
    except KeyboardInterrupt:
        note_earlier_bitstream(bitstream)
        raise


def note_earlier_bitstream(bitstream: Path) -> None:
    if bitstream.is_file():
        print(f"litepqc: {bitstream} is still the earlier one", file=sys.stderr)


def require_loader(what: str, program: str = LOADER) -> None:
    if not shutil.which(program):
        raise InputError(f"{what} needs {program} on the PATH")


def run_loader(command: str, failure: str) -> None:
    if subprocess.run(shlex.split(command), stdout=2).returncode:  # Our own output may be JSON.
        raise DeviceError(f"{failure}: {command}")


def terminal_command(baudrate: int, port: str, *options: str) -> str:
    """litex_term is installed beside this Python, which is often not on the user's PATH."""
    program = Path(sys.executable).with_name("litex_term")
    name = str(program) if program.exists() else program.name
    return shlex.join([name, "--speed", str(baudrate), *options, port])
