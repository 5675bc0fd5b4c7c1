"""Running the compilers and other programs that builds need."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from litepqc.soc.errors import BuildError


def run(
    what: str,
    command: Sequence[str | Path],
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> str:
    """Runs `command` in `folder` and returns what it printed. `what` names it in an error."""
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise BuildError(f"{what} could not start: {error}") from error
    if result.returncode:
        ending = "\n".join(result.stdout.splitlines()[-20:])
        raise BuildError(f"{what} failed with status {result.returncode}:\n{ending}")
    return result.stdout
