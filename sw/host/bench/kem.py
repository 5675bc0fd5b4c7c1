"""The steps and checks of a KEM's benchmark."""

from collections.abc import Mapping
from enum import Flag
from random import Random
from typing import ClassVar, TypeVar

from litepqc.cores.scheme import KemSet
from litepqc.sw.host.bench.calls import Overhead, time_call
from litepqc.sw.host.bench.kem_figures import OPERATIONS, KemMeasurement
from litepqc.sw.host.bench.keys import KeyCost
from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.bench.run import Run
from litepqc.sw.host.known_answers.hardware import first_records
from litepqc.sw.host.known_answers.records import Record
from litepqc.sw.host.results import Encapsulation, KeyPair
from litepqc.sw.host.schemes import kem_of

_TIMELINE_SLICES = 500

Set = TypeVar("Set", bound=KemSet)


class KemRun(Run[Set]):
    """For a KEM that never needs a second attempt, unless a subclass says so."""

    once_an_attempt: ClassVar[Mapping[str, Flag]] = {}
    """For each operation that may be retried, a stage that begins once in each attempt."""

    def __init__(self, probe: Probe, params: Set) -> None:
        super().__init__(probe, params)
        self._conventions, self._random = kem_of(params), Random(0)

    def measure(self, *, with_link: bool) -> KemMeasurement:
        first = self._known_answer()
        self._time_decap(first.sk, self._time_encap(first.pk))
        self._check_rejection(first.sk, first.ct)
        keys = self._key_cost(first)
        overheads = self._exchange() if with_link else {}
        timeline = self._traces["keygen"].timeline(_TIMELINE_SLICES)
        return KemMeasurement(keys, timeline, overheads, **self._shared(*OPERATIONS))

    def _accepted_draw(self, public_key: bytes) -> bytes:
        """Random bytes with which encapsulation succeeds at its first attempt."""
        return self._random.randbytes(self._conventions.scheme.random_bytes(self._params))

    def _rejection_secret(self, secret_key: bytes, forged: bytes) -> bytes | None:
        """The shared secret that the standard gives for a forged ciphertext, if we can tell it."""
        return None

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
        twin = self._conventions.published_twin(self._params).name
        if digest := self._conventions.published.get(twin):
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
        if expected := self._rejection_secret(secret_key, forged):
            found = self._probe.decap(secret_key, forged, self._params).shared_secret
            self._check("implicit rejection", found, expected)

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
