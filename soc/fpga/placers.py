"""Runs nextpnr with its static placer, which spreads the cells more evenly than its usual one.

The static placer has no limit on its steps, and never ends if some block RAMs stay on top of one
another. The usual one then takes over.
"""

from contextlib import suppress
from pathlib import Path

from litepqc.soc.toolchain import tools

LOG = "nextpnr.log"
_MOST_STEPS = 1_200
"""About twice what our designs need."""


class _UnsettledError(Exception):
    pass


def run(what: str, command: tools.Command, folder: Path, *, static: bool = True) -> None:
    """`command` lacks the options for the placer and the log, which is `LOG` in `folder`."""
    log, command = folder / LOG, [*command, "--quiet", "--log", LOG]

    def check() -> None:
        if f"iter={_MOST_STEPS} ".encode() in log.read_bytes():
            raise _UnsettledError

    log.write_text("")
    if static:
        with suppress(_UnsettledError):
            tools.run(what, [*command, "--placer", "static"], folder, check=check)
            return
    tools.run(what, command, folder)
