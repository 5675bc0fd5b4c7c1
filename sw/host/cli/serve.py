"""sim and console: a simulated board that runs until the user stops it, and a terminal."""

from __future__ import annotations

import sys
import threading
from argparse import Namespace
from collections.abc import Generator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from litepqc.cores.errors import BuildError
from litepqc.sw.host.cli import engines
from litepqc.sw.host.cli.options import (
    BAUD,
    BOARD,
    ETHERNET,
    OPERATIONS,
    board_of,
    command,
    flag,
    option,
    timing,
    unless,
)
from litepqc.sw.host.errors import DeviceError, InputError

if TYPE_CHECKING:
    from litepqc.soc.fpga.sharing import EngineRequest
    from litepqc.soc.sim.simulator import Simulator
    from litepqc.sw.host.cli.terminal import Terminal

_OPTIONS = BOARD, timing(), OPERATIONS, ETHERNET
_STOPPED = "the simulator stopped by itself"


@command(
    "print a simulated board's serial port, and serve it until stopped",
    engines.sets_and_profiles(),
    *_OPTIONS,
)
def sim(options: Namespace) -> None:
    with _simulator(options, engines.requests(options)) as simulator, suppress(KeyboardInterrupt):
        print(simulator.port, flush=True)
        if sys.stderr.isatty():
            print("Give this port to litex_term or to --device. Ctrl-C stops.", file=sys.stderr)
        simulator.wait()
        raise DeviceError(_STOPPED)


def _misuse(options: Namespace) -> str | None:
    if options.log_secrets and options.log is None:
        return "--log-secrets needs --log"
    if options.device is None:
        needs = "--params or --device is required" if options.params is None else None
        return "--baud needs --device" if options.baud else needs
    if options.ethernet:
        return "--ethernet is for a simulator; a --device has it or not"
    if options.params or options.profile:
        return "a --device has its own --params and --profile"
    return None


@command(
    "open litex_term on a simulator of its own, or on a device",
    engines.sets_and_profiles(required=False),
    *_OPTIONS,
    option("--device", "PORT", "serial port or pyserial URL"),
    BAUD,
    option("--log", "FILE", "a new file in which to record the session, without its secrets"),
    flag("--log-secrets", "also record secret keys, seeds and shared secrets"),
    unless(_misuse),
)
def console(options: Namespace) -> None:
    from litepqc.sw.host.cli.terminal import Terminal, new_log

    requests = engines.requests(options) if options.sets else []
    if not sys.stdin.isatty():
        raise InputError("litex_term needs a terminal on standard input; a script can use `sim`")
    with new_log(options.log, secrets=options.log_secrets) as log:
        if options.device is not None:
            return Terminal(options.device, _checked_baudrate(options), log).run()
        with _simulator(options, requests) as simulator:
            terminal = Terminal(simulator.port, None, log)
            threading.Thread(target=_watch, args=(simulator, terminal), daemon=True).start()
            terminal.run()


def _checked_baudrate(options: Namespace) -> int:
    """Opens the device once, since litex_term would answer any trouble with a traceback."""
    from litepqc.sw.host.cli.choices import baudrate_of
    from litepqc.sw.host.connection import DEFAULT_TIMEOUT
    from litepqc.sw.host.wire.line import Line

    Line(options.device, baudrate := baudrate_of(options), DEFAULT_TIMEOUT).close()
    return baudrate


def _watch(simulator: Simulator, terminal: Terminal) -> None:
    """Without its simulator, litex_term would wait for ever."""
    with suppress(BuildError):
        simulator.wait()
    terminal.stop(DeviceError(_STOPPED))


@contextmanager
def _simulator(options: Namespace, requests: list[EngineRequest]) -> Generator[Simulator]:
    from litepqc.soc.sim.simulator import Simulator
    from litepqc.sw.host.cli.choices import FIRST_BUILD
    from litepqc.sw.host.progress import Progress

    builds = engines.builds_for(requests, board_of(options))
    with Progress() as progress:
        progress.preface = FIRST_BUILD
        with Simulator(
            builds,
            options.board,
            progress=progress,
            clock_hz=options.clock,
            sdram_rate=options.sdram_rate,
            ethernet=options.ethernet,
        ) as simulator:
            progress.clear()
            yield simulator
