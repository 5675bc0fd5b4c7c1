"""One run of the benchmark, which a KEM or a signer fills with its steps."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Flag
from typing import Generic, TypeVar

from litepqc.cores.scheme import Set
from litepqc.cores.schemes import scheme_of
from litepqc.soc.fpga.boards import CLOCK_HZ
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.measurement import KeyCost, Measurement, Overhead
from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.bench.trace import Trace
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.schemes import host_part

_Result = TypeVar("_Result")

_TIMELINE_SLICES = 500
_RANDOMNESS = ("STIR", "HARVEST")
_CLOSING = ("EXPORT_KEY", "ZEROIZE")


class Run(ABC, Generic[Set]):
    def __init__(self, probe: Probe, params: Set) -> None:
        self._probe, self._params, self._scheme = probe, params, scheme_of(params)
        self._traces: dict[str, Trace] = {}
        self._overheads: dict[str, Overhead] = {}
        self._checks: dict[str, None] = {}
        self._failed_attempts: list[int] = []

    def measure(self, *, with_link: bool) -> Measurement:
        """Raises `DeviceError` for a wrong result. `with_link` adds the times of a user's calls."""
        cycles = self._steps(with_link=with_link)
        return Measurement(
            cycles,
            {name: self._traces[name].breakdown() for name in cycles if name in self._traces},
            KeyCost(cycles["keygen"], self._failed_attempts, self._success_probability()),
            self._traces["keygen"].timeline(_TIMELINE_SLICES),
            self._overheads,
            list(self._checks),
            self._probe.info.clock_hz or CLOCK_HZ,
        )

    def designs(self) -> list[Design]:
        """Those to compare with. It needs no simulator."""
        published = getattr(host_part(self._scheme, "bench"), "PUBLISHED", ())
        return [design for design in published if design.code == self._params.code_name]

    @abstractmethod
    def _steps(self, *, with_link: bool) -> dict[str, int]:
        """Runs and checks them, and returns the cycles of each."""

    def _success_probability(self) -> float:
        """That of one attempt at a key."""
        return 1.0

    def _note(self, name: str, cycles: int) -> None:
        """Keeps the trace of the last such command, for which the engine has counted `cycles`."""
        operation = self._scheme.operation_type["LOAD_KEY" if name == "load" else name.upper()]
        self._traces[name] = self._probe.trace(operation, cycles)

    def _call(
        self,
        name: str,
        call: Callable[[], _Result],
        seeded: Trace | None = None,
        once: Flag | None = None,
    ) -> _Result:
        """Makes `call` in a new session, as a user would, and keeps its overhead.

        If it draws, `seeded` is one attempt with supplied bytes. If it may take several attempts,
        `once` is a stage that begins once in each.
        """
        probe = self._probe
        probe.new_session()
        probe.commands()
        before = probe.carried
        result, traces = call(), probe.commands()

        random_cycles = sum(each.cycles for each in traces if each.operation.name in _RANDOMNESS)
        closing_cycles = sum(each.cycles for each in traces if each.operation.name in _CLOSING)
        if seeded:
            [drawn] = (each for each in traces if each.operation is seeded.operation)
            attempts = drawn.starts(once) if once else [0]
            random_cycles += drawn.cycles - (attempts[-1] - attempts[0]) - seeded.cycles
        self._overheads[name] = Overhead(probe.carried - before, random_cycles, closing_cycles)
        return result

    def _check(self, what: str, found: object, expected: object) -> None:
        if found != expected:
            raise DeviceError(f"the hardware fails the check of {what}, so no figure is reported")
        self._checks[what] = None
