"""A simulated device that also shows its engine's activity and the traffic on its link."""

from collections.abc import Generator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple, TextIO, cast

from litepqc.cores.build import Build
from litepqc.cores.scheme import AnyProfile, AnySet, KemSet
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host.bench.replay import processor_seconds
from litepqc.sw.host.bench.trace import Trace
from litepqc.sw.host.connection import SIMULATOR_TIMEOUT
from litepqc.sw.host.device import Device
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.progress import Progress
from litepqc.sw.host.results import Encapsulation, KeyPair
from litepqc.sw.host.schemes import kem_of, scheme_named
from litepqc.sw.host.wire.network_link import NetworkLink


class Frame(NamedTuple):
    is_ours: bool
    """Whether the device has sent it."""
    ms: float
    """When it left the host, or had wholly left the device."""
    size: int


class Probe(Device):
    """The simulator on `port`, which writes its trace to `log` and its frames to `traffic`.

    A public key costs more to move than to make, so the `in_place` methods leave it on the device.
    """

    def __init__(self, port: str, log: TextIO, traffic: TextIO, progress: Progress) -> None:
        super().__init__(port, progress=progress, timeout=SIMULATOR_TIMEOUT)
        self._log, self._traffic = log, traffic
        self._latest: dict[str, Trace] = {}

    @property
    def carried(self) -> int:
        """Bytes that have crossed the link in either direction."""
        return cast("NetworkLink", self._link).carried

    def frames(self) -> list[Frame]:
        """Those that have crossed the network since this was last called."""
        lines = (line.split() for line in self._traffic)
        return [Frame(way == ">", int(ns) / 1e6, int(size)) for way, ns, size in lines]

    def processor_seconds(self, params: KemSet) -> float:
        """What this computer spends on a key pair that comes over the network."""
        self._service = None
        self.describe(params)  # That opens a session, and runs no command.
        try:
            return processor_seconds(cast("NetworkLink", self._link), lambda: self.keygen(params))
        finally:
            self._service = None

    def commands(self) -> list[Trace]:
        """Those that have ended since this or `trace` was last called."""
        scheme = scheme_named(self.info.code)
        traces = [Trace.parse(line, scheme) for line in self._log]
        self._latest |= {trace.operation.name: trace for trace in traces}
        return traces

    def trace(self, operation: Enum, cycles: int) -> Trace:
        """That of the last such command, for which the engine's counter gave `cycles`."""
        self.commands()
        trace = self._latest.get(operation.name)
        if not trace or trace.cycles != cycles:
            raise DeviceError(f"the trace of {operation.name} disagrees with the engine's counter")
        return trace

    def new_session(self) -> None:
        """Has the device forget its keys, as it does between two users."""
        self._service = None
        self.key_state()  # That opens the next session.

    def keygen_in_place(self, params: KemSet, seed: bytes) -> KeyPair:
        """A key pair whose `public_key` is empty."""
        with self._kem(params) as client:
            secret_key, made = client.generate(params, seed)
        return KeyPair(b"", secret_key, made.cycles, made.attempts)

    def encap_in_place(self, params: KemSet, random: Random) -> Encapsulation:
        """One that takes a single attempt: the first draw to be accepted is given again alone."""
        with self._kem(params) as client:
            size = client.scheme.random_bytes(params)
            draws = random.randbytes(size * kem_of(params).most_attempts(params))
            rejected = client.encapsulate(params, draws).attempts - 1 if draws[size:] else 0
            return client.encapsulate(params, draws[rejected * size :][:size])


@contextmanager
def simulate(
    params: AnySet,
    profile: AnyProfile,
    board: str | None,
    progress: Progress,
    *,
    clock_hz: int | None = None,
    sdram_rate: str | None = None,
    ethernet: bool = False,
) -> Generator[Probe]:
    with TemporaryDirectory() as folder:
        path, traffic = Path(folder, "trace"), Path(folder, "traffic")
        path.touch()
        traffic.touch()
        with Simulator(
            [Build(params, profile)],
            board,
            progress=progress,
            trace=path,
            clock_hz=clock_hz,
            sdram_rate=sdram_rate,
            ethernet=ethernet,
            traffic=traffic,
        ) as simulator:
            progress.preface = None
            with path.open() as log, traffic.open() as frames:
                with Probe(simulator.port, log, frames, progress) as probe:
                    yield probe
