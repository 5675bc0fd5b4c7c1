"""Times each operation of the KEM on the simulated SoC, and checks each result."""

from typing import Any

from litepqc.sw.host.bench.frodo import FrodoRun
from litepqc.sw.host.bench.mceliece import McElieceRun
from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.bench.run import Measurement, Run
from litepqc.sw.host.schemes import KemSet, kem_of

_RUNS: dict[str, type[Run[Any]]] = {"mceliece": McElieceRun, "frodo": FrodoRun}


def measure(probe: Probe, params: KemSet, *, with_link: bool) -> Measurement:
    """Raises `DeviceError` for a wrong result. `with_link` adds a user's key exchange."""
    return _RUNS[kem_of(params).name](probe, params).measure(with_link=with_link)
