"""What a user waits for over Ethernet, in the simulator's time."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from litepqc.cores.scheme import KemSet
from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.results import Encapsulation, KeyPair
from litepqc.sw.host.tables import text_table

_Result = TypeVar("_Result")

_SINGLE_CALLS, _KEYS_IN_A_ROW = 3, 6
_BYTE_MS = 8e-6
_FRAMING_BYTES = 24  # The preamble, the checksum and the gap.


@dataclass(frozen=True)
class Waited:
    """Each call is unseeded, and runs from its first datagram to the last that it waits for."""

    keygen_ms: float
    encap_ms: float
    keys_per_second: float
    """From one pair's arrival to the next's."""
    wire_ms: float
    """What the frames of one key pair take of the cable."""
    host_ms: float
    """This computer's own processor time for that pair. It is real, and is in no other figure."""

    def table(self) -> str:
        rows = [
            ("A key pair, ms", self.keygen_ms),
            ("Encapsulation to a new key, ms", self.encap_ms),
            ("Key pairs in a row, a second", self.keys_per_second),
            ("A key pair's frames on the wire, ms", self.wire_ms),
            ("This computer's processor for a key pair, ms", self.host_ms),
        ]
        note = (
            "All but the last are simulated, in an open session, with 100 microseconds for a round "
            f"trip. They are means of {_SINGLE_CALLS} calls, or of {_KEYS_IN_A_ROW} keys in a row."
        )
        return text_table(("Waited over Ethernet", ""), rows, note)


def measure_waits(probe: Probe, params: KemSet) -> Waited:
    def timed(call: Callable[[], _Result]) -> tuple[_Result, float, float]:
        probe.frames()
        result, frames = call(), probe.frames()
        wire = sum(frame.size + _FRAMING_BYTES for frame in frames if frame.is_ours) * _BYTE_MS
        return result, frames[-1].ms - frames[0].ms, wire

    if probe.transport != "ethernet":
        raise DeviceError("the simulator's network does not answer, so no figure is reported")
    pairs = [timed(lambda: probe.keygen(params)) for _ in range(_SINGLE_CALLS)]
    keys = [pair for pair, *_ in pairs]
    sent = [timed(lambda key=pair.public_key: probe.encap(key, params)) for pair in keys]

    arrivals: list[float] = []
    for pair in probe.key_pairs(params, 1 + _KEYS_IN_A_ROW):
        arrivals.append(probe.frames()[-1].ms)
        keys.append(pair)
    for pair, (each, *_) in zip(keys, sent, strict=False):
        _check(probe, params, pair, each)
    for pair in keys[-2:]:  # They have come from the device's two places.
        _check(probe, params, pair, probe.encap(pair.public_key, params))

    return Waited(
        keygen_ms=fmean(ms for _, ms, _ in pairs),
        encap_ms=fmean(ms for _, ms, _ in sent),
        keys_per_second=1e3 * _KEYS_IN_A_ROW / (arrivals[-1] - arrivals[0]),
        wire_ms=pairs[0][2],
        host_ms=1e3 * probe.processor_seconds(params),
    )


def _check(probe: Probe, params: KemSet, keys: KeyPair, sent: Encapsulation) -> None:
    if probe.decap(keys.secret_key, sent.ciphertext, params).shared_secret != sent.shared_secret:
        raise DeviceError("a key from the network fails its round trip, so no figure is reported")
