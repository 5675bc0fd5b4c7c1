"""One run of the benchmark, and what it measures, as far as KEMs and signers have it in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from litepqc.cores.scheme import Set
from litepqc.cores.schemes import scheme_of
from litepqc.soc.fpga.boards import CLOCK_HZ, Board
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.bench.trace import Breakdown, Trace
from litepqc.sw.host.errors import DeviceError

BITS_PER_BYTE = 10  # With the start and the stop bit.
TITLES = {
    "keygen": "Key generation",
    "encap": "Encapsulation",
    "load": "Key loading",
    "decap": "Decapsulation",
    "sign": "Signing",
    "check": "The check of a fresh signature",
    "verify": "Verification",
}


@dataclass(frozen=True, kw_only=True)
class Measurement(ABC):
    """Its figures are set beside those of other `designs`, and are times only on a `board`."""

    operations: dict[str, Breakdown]
    checks: list[str]
    clock_hz: int = CLOCK_HZ
    """The engine's on a board, and otherwise the one that times are given for."""

    @property
    def clock(self) -> str:
        return f"{self.clock_hz / 1e6:g} MHz"

    @abstractmethod
    def fields(self, board: Board | None, designs: Sequence[Design]) -> dict[str, object]: ...

    @abstractmethod
    def tables(self, board: Board | None) -> list[str]: ...

    @abstractmethod
    def ratio_table(self, board: Board | None, designs: Sequence[Design]) -> str: ...


class Run(ABC, Generic[Set]):
    published: ClassVar[Sequence[Design]] = ()

    def __init__(self, probe: Probe, params: Set) -> None:
        self._probe, self._params, self._scheme = probe, params, scheme_of(params)
        self._traces: dict[str, Trace] = {}
        self._checks: dict[str, None] = {}

    @abstractmethod
    def measure(self, *, with_link: bool) -> Measurement:
        """Raises `DeviceError` for a wrong result. `with_link` adds the times of a user's calls."""

    def designs(self) -> list[Design]:
        """Those to compare with. It needs no simulator."""
        return [design for design in self.published if design.code == self._params.code_name]

    def _shared(self, *operations: str) -> dict[str, Any]:
        """The fields of any `Measurement`."""
        return {
            "operations": {name: self._traces[name].breakdown() for name in operations},
            "checks": list(self._checks),
            "clock_hz": self._probe.info.clock_hz or CLOCK_HZ,
        }

    def _note(self, name: str, cycles: int) -> None:
        operation = self._scheme.operation_type["LOAD_KEY" if name == "load" else name.upper()]
        self._traces[name] = self._probe.trace(operation, cycles)

    def _check(self, what: str, found: object, expected: object) -> None:
        if found != expected:
            raise DeviceError(f"the hardware fails the check of {what}, so no figure is reported")
        self._checks[what] = None
