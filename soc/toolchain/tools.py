"""Running the compilers and other programs that builds need."""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile

from litepqc.cores.errors import BuildError
from litepqc.soc.toolchain.failures import explain

Command = Sequence[str | Path]
CHECK_SECONDS = 1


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
    with ExitStack() as stopping:
        started: list[Running] = []
        for command in commands:
            started.append(Running(what, command, folder, environment))
            stopping.callback(started[-1].stop)
        for tool in started:
            while check and not tool.ends_within(0):
                check()
                tool.ends_within(CHECK_SECONDS)
        return [tool.output() for tool in started]


class Running:
    """A program that has been started, as for `run`. Whoever starts it must `stop` it."""

    def __init__(
        self,
        what: str,
        command: Command,
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._what = what
        with ExitStack() as undo:
            try:
                self._printed = undo.enter_context(TemporaryFile("w+", errors="replace"))
                self._process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env={**os.environ, **(environment or {})},
                    stdin=subprocess.DEVNULL,
                    stdout=self._printed,
                    stderr=subprocess.STDOUT,
                )
            except OSError as error:
                raise BuildError(f"{what} could not start: {error}") from error
            undo.enter_context(self._process)
            undo.callback(self._process.kill)
            self._undo = undo.pop_all()

    def stop(self) -> None:
        self._undo.close()

    def ends_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode is not None

    def output(self) -> str:
        """Waits for its end, and returns what it printed. A failure is a `BuildError`."""
        status = self._process.wait()
        self._printed.seek(0)
        printed = self._printed.read()
        if status:
            raise BuildError(explain(self._what, printed, status))
        return printed
