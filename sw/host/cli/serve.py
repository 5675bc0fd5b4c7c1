"""sim and console: a simulated board that runs until the user stops it."""

from __future__ import annotations

import signal
import subprocess
import sys
import termios
import threading
from argparse import Namespace
from collections.abc import Generator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from litepqc.soc.errors import BuildError
from litepqc.sw.host.cli.options import (
    BOARD,
    OPERATIONS,
    PARAMS,
    PROFILE,
    command,
    timing,
)
from litepqc.sw.host.errors import DeviceError, InputError

if TYPE_CHECKING:
    from litepqc.cores.mceliece.params import ParameterSet
    from litepqc.soc.sim.simulator import Simulator

_OPTIONS = PARAMS, PROFILE, BOARD, timing(), OPERATIONS
_STOPPED = "the simulator stopped by itself"


@command("print a simulated board's serial port, and serve it until stopped", *_OPTIONS)
def sim(options: Namespace) -> None:
    from litepqc.sw.host.schemes.mceliece import parameter_sets

    params = parameter_sets.parameter_set(options.params)
    with _simulator(options, params) as simulator, suppress(KeyboardInterrupt):
        print(simulator.port, flush=True)
        if sys.stderr.isatty():
            print("Give this port to litex_term or to --device. Ctrl-C stops.", file=sys.stderr)
        simulator.wait()
        raise DeviceError(_STOPPED)


@command("start the simulator and open litex_term on it", *_OPTIONS)
def console(options: Namespace) -> None:
    from litepqc.sw.host.schemes.mceliece import parameter_sets

    params = parameter_sets.parameter_set(options.params)
    if not sys.stdin.isatty():
        raise InputError("litex_term needs a terminal on standard input; a script can use `sim`")
    with _simulator(options, params) as simulator, ExitStack() as undo:
        print("Press Ctrl-C twice to leave.", file=sys.stderr)
        undo.callback(_restore_terminal, termios.tcgetattr(sys.stdin))
        # Ctrl-C is for litex_term, which passes a single one on to the device.
        undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        terminal = subprocess.Popen(
            [sys.executable, "-m", "litex.tools.litex_term", simulator.port]
        )
        undo.enter_context(terminal)
        undo.callback(terminal.terminate)
        stopped = _end_with(simulator, terminal)
        status = terminal.wait()
        print(file=sys.stderr)
        if stopped.is_set():
            raise DeviceError(_STOPPED)
        if status not in (0, -signal.SIGINT):  # A third Ctrl-C may catch it as it leaves.
            raise DeviceError(f"litex_term ended with status {status}")


def _end_with(simulator: Simulator, terminal: subprocess.Popen[bytes]) -> threading.Event:
    """If the simulator stops, sets the event and ends litex_term, which would wait for ever."""
    stopped = threading.Event()

    def watch() -> None:
        with suppress(BuildError):
            simulator.wait()
        stopped.set()
        terminal.terminate()

    threading.Thread(target=watch, daemon=True).start()
    return stopped


@contextmanager
def _simulator(options: Namespace, params: ParameterSet) -> Generator[Simulator]:
    from litepqc.soc.sim.simulator import Simulator
    from litepqc.sw.host.cli.choices import FIRST_BUILD, profile_for
    from litepqc.sw.host.progress import Progress

    profile = profile_for(options, params)
    with Progress() as progress:
        progress.preface = FIRST_BUILD
        with Simulator(
            params,
            profile,
            options.board,
            progress=progress,
            operations=options.operations,
            clock_hz=options.clock,
            sdram_rate=options.sdram_rate,
        ) as simulator:
            progress.clear()
            yield simulator


def _restore_terminal(settings: list[Any]) -> None:
    """litex_term turns echo off, and leaves it so if it is killed."""
    with suppress(termios.error):
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, settings)
