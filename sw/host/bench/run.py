"""The steps and checks that every scheme's benchmark has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Flag
from random import Random
from typing import ClassVar, Generic, TypeVar

from litepqc.soc.fpga.boards import CLOCK_HZ
from litepqc.sw.host.bench.calls import Overhead, time_call
from litepqc.sw.host.bench.keys import KeyCost
from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.bench.trace import Breakdown, Trace
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.known_answers.hardware import first_records
from litepqc.sw.host.known_answers.records import Record
from litepqc.sw.host.results import Encapsulation, KeyPair
from litepqc.sw.host.schemes import KemSet, kem_of

_TIMELINE_SLICES = 500
_OPERATIONS = {"keygen": "KEYGEN", "encap": "ENCAP", "load": "LOAD_KEY", "decap": "DECAP"}

Set = TypeVar("Set", bound=KemSet)


@dataclass(frozen=True)
class Measurement:
    keys: KeyCost
    operations: dict[str, Breakdown]
    """The successful attempt of `keygen`, the accepted draw of `encap`, `load` and `decap`."""
    timeline: dict[str, list[float]]
    """That of the successful attempt."""
    overheads: dict[str, Overhead]
    """Those of a user's `keygen`, `encap` and `decap`. It is empty unless asked for."""
    checks: list[str]
    clock_hz: int = CLOCK_HZ
    """The engine's on a board, and otherwise the one that times are given for."""

    def cycles(self, *operations: str) -> int:
        return sum(self.operations[name].cycles for name in operations)


class Run(ABC, Generic[Set]):
    """One run of the benchmark, for a KEM that never needs a second attempt unless it says so."""

    once_an_attempt: ClassVar[Mapping[str, Flag]] = {}
    """For each operation that may be retried, a stage that begins once in each attempt."""

    def __init__(self, probe: Probe, params: Set) -> None:
        self._probe, self._params, self._scheme = probe, params, kem_of(params)
        self._random = Random(0)
        self._traces: dict[str, Trace] = {}
        self._checks: dict[str, None] = {}

    def measure(self, *, with_link: bool) -> Measurement:
        first = self._known_answer()
        self._time_decap(first.sk, self._time_encap(first.pk))
        self._check_rejection(first.sk, first.ct)
        keys = self._key_cost(first)
        overheads = self._exchange() if with_link else {}
        return Measurement(
            keys,
            {name: self._traces[name].breakdown() for name in _OPERATIONS},
            self._traces["keygen"].timeline(_TIMELINE_SLICES),
            overheads,
            list(self._checks),
            self._probe.info.clock_hz or CLOCK_HZ,
        )

    @abstractmethod
    def _accepted_draw(self, public_key: bytes) -> bytes:
        """Random bytes with which encapsulation succeeds at its first attempt."""

    @abstractmethod
    def _rejection_secret(self, secret_key: bytes, forged: bytes) -> bytes:
        """The shared secret that the standard gives for a forged ciphertext."""

    def _time_keygen(self, keys: KeyPair) -> None:
        self._note("keygen", keys.cycles)

    def _key_cost(self, first: Record) -> KeyCost:
        return KeyCost(self._traces["keygen"].cycles, [], 1.0)

    def _known_answer(self) -> Record:
        def keygen(seed: bytes) -> tuple[bytes, bytes]:
            keys = self._probe.keygen(self._params, seed)
            self._time_keygen(keys)
            return keys.public_key, keys.secret_key

        own, twins = first_records(self._probe, self._params, keygen)
        twin = self._scheme.published_twin(self._params).name
        if digest := self._scheme.published.get(twin):
            self._check(f"the published known answer of {twin}", twins.digest, digest)
        return own

    def _time_encap(self, public_key: bytes) -> Encapsulation:
        sent = self._probe.encap(public_key, self._params, self._accepted_draw(public_key))
        self._note("encap", sent.cycles)
        return sent

    def _time_decap(self, secret_key: bytes, sent: Encapsulation) -> None:
        received = self._probe.decap(secret_key, sent.ciphertext, self._params)
        self._check("round trips", received.shared_secret, sent.shared_secret)
        self._note("load", received.load_cycles)
        self._note("decap", received.cycles)

    def _check_rejection(self, secret_key: bytes, ciphertext: bytes) -> None:
        forged = bytes([ciphertext[0] ^ 1]) + ciphertext[1:]
        found = self._probe.decap(secret_key, forged, self._params).shared_secret
        self._check("implicit rejection", found, self._rejection_secret(secret_key, forged))

    def _exchange(self) -> dict[str, Overhead]:
        """A whole key exchange as a user makes it, each call right after the one before."""
        probe, params, traces, once = self._probe, self._params, self._traces, self.once_an_attempt
        keys, keygen = time_call(
            probe, lambda: probe.keygen(params), traces["keygen"], once.get("keygen")
        )
        sent, encap = time_call(
            probe, lambda: probe.encap(keys.public_key, params), traces["encap"], once.get("encap")
        )
        received, decap = time_call(
            probe, lambda: probe.decap(keys.secret_key, sent.ciphertext, params)
        )
        self._check("round trips", received.shared_secret, sent.shared_secret)
        return {"keygen": keygen, "encap": encap, "decap": decap}

    def _note(self, name: str, cycles: int) -> None:
        operation = self._scheme.client.operations[_OPERATIONS[name]]
        self._traces[name] = self._probe.trace(operation, cycles)

    def _check(self, what: str, found: object, expected: object) -> None:
        if found != expected:
            raise DeviceError(f"the hardware fails the check of {what}, so no figure is reported")
        self._checks[what] = None
