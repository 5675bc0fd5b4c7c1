"""The `litepqc` command. It imports a command's module only to run it, to start quickly."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import FrameType

from litepqc.soc.errors import BuildError
from litepqc.sw.host.cli.parser import parse
from litepqc.sw.host.errors import Error
from litepqc.sw.host.progress import Progress
from litepqc.sw.host.sizes import parameter_set

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, and returns the exit status."""
    received: list[int] = []

    def stop(number: int, frame: FrameType | None) -> None:
        received.append(number)
        if len(received) == 1:  # A second signal must not cut the cleaning up short.
            raise KeyboardInterrupt

    handlers = {number: signal.getsignal(number) for number in _STOP_SIGNALS}
    try:
        for number, handler in handlers.items():
            if handler != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, stop)
        _run(arguments)
    except KeyboardInterrupt:
        return _fail("interrupted", 128 + (received[0] if received else signal.SIGINT))
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except (Error, BuildError, OSError) as error:
        return _fail(str(error), 1)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return 0


def _run(arguments: Sequence[str] | None) -> None:
    try:
        options = parse(arguments)
        module = import_module(f"{__name__}.{options.module}")
        _search_for_code(getattr(options, "params", None) or "")
        getattr(module, options.command)(options)
    finally:
        _flush()


def _search_for_code(name: str) -> None:
    """That can take minutes, so it is shown. Later uses of the name find the code at once."""
    if "=" in name:
        with Progress() as progress:
            progress("Searching for the code's polynomials")
            parameter_set(name)


def _flush() -> None:
    try:
        print(end="", flush=True)
    except OSError:
        # Python flushes again as it exits, and would print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _fail(message: str, status: int) -> int:
    print(f"litepqc: {message}", file=sys.stderr)
    return status
