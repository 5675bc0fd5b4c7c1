"""Running the compilers and other programs that builds need."""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from litepqc.cores.errors import BuildError
from litepqc.soc.toolchain.failures import explain

Command = Sequence[str | Path]


def run(
    what: str,
    command: Command,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    check: Callable[[], None] | None = None,
) -> str:
    """Runs `command` in `folder` and returns what it printed. `what` names it in an error.

    `check` is called every second meanwhile, and stops it by raising an exception.
    """
    return run_together(what, [command], folder, environment, check)[0]


def run_together(
    what: str,
    commands: Sequence[Command],
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    check: Callable[[], None] | None = None,
) -> list[str]:
    """As `run`, for several commands at once. A failure or an interruption stops them all."""
    with ExitStack() as running:

        def start(command: Command) -> tuple[subprocess.Popen[bytes], IO[str]]:
            log = running.enter_context(TemporaryFile("w+", errors="replace"))
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
            running.enter_context(process)
            running.callback(process.kill)
            return process, log

        try:
            started = [start(command) for command in commands]
        except OSError as error:
            raise BuildError(f"{what} could not start: {error}") from error
        for process, _ in started:
            while check and process.poll() is None:
                check()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(timeout=1)
        return [_output(what, process, log) for process, log in started]


def _output(what: str, process: subprocess.Popen[bytes], log: IO[str]) -> str:
    status = process.wait()
    log.seek(0)
    printed = log.read()
    if status:
        raise BuildError(explain(what, printed, status))
    return printed
