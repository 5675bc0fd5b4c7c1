"""What a user's call costs beyond its operation, with no seed supplied and all bytes moved."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag
from typing import TypeVar

from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.bench.trace import Trace

_Result = TypeVar("_Result")

_RANDOMNESS = ("STIR", "HARVEST")
_CLOSING = ("EXPORT_KEY", "ZEROIZE")


@dataclass(frozen=True)
class Overhead:
    link_bytes: int
    """In both directions, with their frames."""
    random_cycles: int
    """For mixing in the host's bytes and the noise, any wait for that, and drawing."""
    closing_cycles: int
    """For copying a secret key out of the engine, and wiping it."""


def time_call(
    probe: Probe, call: Callable[[], _Result], seeded: Trace | None = None, once: Flag | None = None
) -> tuple[_Result, Overhead]:
    """Makes `call` in a new session. If it draws, `seeded` is one attempt with supplied bytes.

    If it may take several attempts, `once` is a stage that begins once in each.
    """
    probe.new_session()
    probe.key_state()  # Opening the session is no part of the call.
    probe.commands()
    before = probe.carried
    result, traces = call(), probe.commands()

    random_cycles = sum(trace.cycles for trace in traces if trace.operation.name in _RANDOMNESS)
    closing_cycles = sum(trace.cycles for trace in traces if trace.operation.name in _CLOSING)
    if seeded:
        [drawn] = (trace for trace in traces if trace.operation is seeded.operation)
        attempts = drawn.starts(once) if once else [0]
        random_cycles += drawn.cycles - (attempts[-1] - attempts[0]) - seeded.cycles
    return result, Overhead(probe.carried - before, random_cycles, closing_cycles)
