"""litex_term on the user's terminal, and a record of what it shows."""

import os
import signal
import subprocess
import sys
import termios
from collections.abc import Generator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import IO, Any

from litepqc.sw.host.errors import DeviceError, Error
from litepqc.sw.host.keyfiles.files import File
from litepqc.sw.host.keyfiles.redaction import Redactor


class Transcript:
    """A log of all that is shown."""

    ABOUT = "The log gets secrets too, so send it to nobody."

    def __init__(self, log: IO[bytes]) -> None:
        self._log = log

    def record(self, shown: bytes) -> list[str]:
        self._log.write(shown)
        self._log.flush()
        return []

    def close(self) -> None:
        """It holds nothing back."""


Log = Transcript | Redactor


@contextmanager
def new_log(name: str | None, *, secrets: bool) -> Generator[Log | None]:
    """It is the user's alone, and replaces no other, which may hold a secret key."""
    if name is None:
        yield None
        return
    file = File("--log", name, secret=True)
    with file.blamed():
        descriptor = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, file.mode)
    try:
        with (
            os.fdopen(descriptor, "wb", closefd=False) as stream,
            closing(Transcript(stream) if secrets else Redactor(stream)) as log,
        ):
            yield log
    finally:
        if not os.fstat(descriptor).st_size:
            file.path.unlink(missing_ok=True)
        os.close(descriptor)


class Terminal:
    def __init__(self, port: str, baudrate: int | None, log: Log | None) -> None:
        speed = ["--speed", str(baudrate)] if baudrate else []
        self._command = [sys.executable, "-m", "litex.tools.litex_term", *speed, "--", port]
        self._log = log
        self._process: subprocess.Popen[bytes] | None = None
        self._failure: Error | None = None

    def run(self) -> None:
        """Returns when the user leaves."""
        with ExitStack() as undo:
            if self._log:
                print(self._log.ABOUT, file=sys.stderr)
            print("Press Ctrl-C twice to leave.", file=sys.stderr)
            undo.callback(_restore_terminal, termios.tcgetattr(sys.stdin))
            # Ctrl-C is for litex_term, which passes a single one on to the device.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            undo.callback(signal.signal, signal.SIGINT, handler)
            output = subprocess.PIPE if self._log else None
            self._process = process = subprocess.Popen(self._command, stdout=output)
            undo.enter_context(process)
            undo.callback(process.terminate)
            if self._failure:
                raise self._failure
            if process.stdout and self._log:
                _copy(process.stdout, self._log)
            status = process.wait()
            print(file=sys.stderr)
        if self._failure:
            raise self._failure
        if status not in (0, -signal.SIGINT):  # A third Ctrl-C may catch it as it leaves.
            raise DeviceError(f"litex_term ended with status {status}")

    def stop(self, failure: Error) -> None:
        """Has `run` raise `failure`. It is for another thread."""
        self._failure = failure
        if self._process:
            self._process.terminate()


def _copy(shown: IO[bytes], log: Log) -> None:
    """The log has each line before the screen does, however the session ends."""
    while text := os.read(shown.fileno(), 65536):
        for line in text.splitlines(keepends=True):
            notices = log.record(line)
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
            for notice in notices:
                print(f"litepqc: {notice}", file=sys.stderr)


def _restore_terminal(settings: list[Any]) -> None:
    """litex_term turns echo off, and leaves it so if it is killed."""
    with suppress(termios.error):
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, settings)
