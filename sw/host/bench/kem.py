"""The steps and checks of a KEM's benchmark."""

from collections.abc import Mapping
from enum import Flag
from random import Random
from typing import ClassVar, TypeVar

from litepqc.cores.scheme import KemSet
from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.bench.run import Run
from litepqc.sw.host.known_answers.cases import Case
from litepqc.sw.host.known_answers.kems import first_cases
from litepqc.sw.host.results import KeyPair
from litepqc.sw.host.schemes import kem_of

Set = TypeVar("Set", bound=KemSet)


class KemRun(Run[Set]):
    """For a KEM that never needs a second attempt, unless a subclass says so."""

    once_an_attempt: ClassVar[Mapping[str, Flag]] = {}
    """For each operation that may be retried, a stage that begins once in each attempt."""

    def __init__(self, probe: Probe, params: Set) -> None:
        super().__init__(probe, params)
        self._conventions, self._random = kem_of(params), Random(0)

    def _steps(self, *, with_link: bool) -> dict[str, int]:
        first = self._known_answer()
        for name, cycles in self._round_trip(first.sk).items():
            self._note(name, cycles)
        self._check_rejection(first.sk, first.ct)
        self._try_further_keys(first)
        if with_link:
            self._exchange()
        return {name: self._traces[name].cycles for name in ("keygen", "encap", "load", "decap")}

    def _rejection_secret(self, secret_key: bytes, forged: bytes) -> bytes | None:
        """The shared secret that the standard gives for a forged ciphertext, if we can tell it."""
        return None

    def _time_keygen(self, keys: KeyPair) -> None:
        self._note("keygen", keys.cycles)

    def _try_further_keys(self, first: Case) -> None:
        """For a KEM whose attempts at a key can fail, so that both outcomes are timed."""

    def _known_answer(self) -> Case:
        def keygen(seed: bytes) -> tuple[bytes, bytes]:
            keys = self._probe.keygen(self._params, seed)
            self._time_keygen(keys)
            return keys.public_key, keys.secret_key

        own, twins = first_cases(self._probe, self._params, keygen)
        twin = self._conventions.published_twin(self._params).name
        if digest := self._conventions.published.get(twin):
            self._check(f"the published known answer of {twin}", twins.digest, digest)
        return own

    def _round_trip(self, secret_key: bytes) -> dict[str, int]:
        """With the public key that is on the device. It returns the cycles of each step."""
        sent = self._probe.encap_in_place(self._params, self._random)
        received = self._probe.decap(secret_key, sent.ciphertext, self._params)
        self._check("round trips", received.shared_secret, sent.shared_secret)
        return {"encap": sent.cycles, "load": received.load_cycles, "decap": received.cycles}

    def _check_rejection(self, secret_key: bytes, ciphertext: bytes) -> None:
        forged = bytes([ciphertext[0] ^ 1]) + ciphertext[1:]
        if expected := self._rejection_secret(secret_key, forged):
            found = self._probe.decap(secret_key, forged, self._params).shared_secret
            self._check("implicit rejection", found, expected)

    def _exchange(self) -> None:
        """A whole key exchange with no seed, each call right after the one before."""
        probe, params, traces, once = self._probe, self._params, self._traces, self.once_an_attempt
        keys = self._call(
            "keygen", lambda: probe.keygen(params), traces["keygen"], once.get("keygen")
        )
        sent = self._call(
            "encap",
            lambda: probe.encap(keys.public_key, params),
            traces["encap"],
            once.get("encap"),
        )
        received = self._call(
            "decap", lambda: probe.decap(keys.secret_key, sent.ciphertext, params)
        )
        self._check("round trips", received.shared_secret, sent.shared_secret)
