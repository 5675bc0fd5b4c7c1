"""The `litepqc` command.

To keep `--help` quick, a command imports all that needs Amaranth or LiteX only as it runs.
"""

import atexit
import gc
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress

from litepqc.cores.errors import BuildError
from litepqc.soc.toolchain.failures import lack_of_memory
from litepqc.sw.host.cli.interruption import interruptible
from litepqc.sw.host.cli.parser import parse
from litepqc.sw.host.errors import Error


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, and returns the exit status."""
    return guarded(lambda: _run(arguments))


def guarded(program: Callable[[], None]) -> int:
    """Runs a program, reports a failure in one line, and returns the exit status."""
    _open_closed_streams()
    atexit.register(gc.freeze)  # Collecting at the exit would take a quarter of a short command.
    # A build that is cut short leaves cores of which Amaranth would complain, even as Python exits.
    warnings.filterwarnings("ignore", message="(?s).* created but never used")
    received: list[int] = []
    try:
        with interruptible(received):
            try:
                program()
            finally:
                _flush()
    except KeyboardInterrupt:
        return _fail("interrupted", 128 + (received[0] if received else signal.SIGINT))
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except (Error, BuildError) as error:
        return _fail(str(error), 1)
    except Exception as error:
        traceback.clear_frames(error.__traceback__)  # They may hold all the memory there is.
        if message := lack_of_memory("Python", f"{type(error).__name__}: {error}"):
            return _fail(message, 1)
        if isinstance(error, OSError):
            return _fail(str(error), 1)
        raise
    return 0


def _open_closed_streams() -> None:
    """Or a serial port or a key's file would get the number of one, and be taken for it."""
    for number, (name, mode) in enumerate([("stdin", "r"), ("stdout", "w"), ("stderr", "w")]):
        try:
            os.fstat(number)
        except OSError:
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)  # It gets the lowest number.
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(number, mode, errors="replace", closefd=False))


def _run(arguments: Sequence[str] | None) -> None:
    options = parse(arguments)
    from litepqc.sw.host.cli.preflight import prepare

    prepare(options)
    options.run(options)


def _flush() -> None:
    try:
        print(end="", flush=True)
    except OSError:
        # Python flushes again as it exits, and would print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _fail(message: str, status: int) -> int:
    with suppress(OSError):  # The status must tell of it even if nobody is reading.
        print(f"litepqc: {message}", file=sys.stderr)
    return status
