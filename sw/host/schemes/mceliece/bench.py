"""The benchmark of Classic McEliece, whose key generation and encapsulation may be retried."""

from collections.abc import Mapping
from enum import Flag
from itertools import pairwise
from typing import ClassVar

from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import Operation
from litepqc.cores.mceliece.params import SEED_BYTES, ParameterSet
from litepqc.cores.mceliece.prefixes import Prefix
from litepqc.soc.schemes.mceliece.plain_model import hashed
from litepqc.sw.host.bench.baselines import Design
from litepqc.sw.host.bench.kem import KemRun
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.known_answers.cases import Case
from litepqc.sw.host.results import KeyPair
from litepqc.sw.host.schemes.mceliece import baselines, kat, software
from litepqc.sw.host.schemes.mceliece.retries import failing_seed, success_probability

_FAILURES = 4  # Keys of a plain set are made until so many attempts have failed,
_MAX_KEYS = 8  # or there are so many keys.


class McElieceRun(KemRun[ParameterSet]):
    once_an_attempt: ClassVar[Mapping[str, Flag]] = {
        "keygen": Activity.TABLES,
        "encap": Activity.SAMPLE,
    }

    def designs(self) -> list[Design]:
        return [*baselines.published_for(self._params), *software.designs(self._params)]

    def _known_answer(self) -> Case:
        own, name = super()._known_answer(), self._params.name
        if secret := kat.PUBLISHED_SECRETS.get(name):
            self._check(f"the published shared secret of {name}", own.ss.hex(), secret)
        return own

    def _try_further_keys(self, first: Case) -> None:
        params = self._params
        for _ in range(1, _MAX_KEYS):
            if not params.semi_systematic and len(self._failed_attempts) < _FAILURES:
                self._another_key(self._random.randbytes(SEED_BYTES))
        if params.semi_systematic and (seed := failing_seed(params.code, self._random)):
            self._another_key(seed)
        if "keygen" not in self._traces:  # A secret key begins with the seed that succeeded.
            again = self._another_key(first.sk[:SEED_BYTES])
            self._check(
                "a key from its own seed", (again.secret_key, again.attempts), (first.sk, 1)
            )

    def _success_probability(self) -> float:
        return success_probability(self._params)

    def _another_key(self, seed: bytes) -> KeyPair:
        keys = self._probe.keygen_in_place(self._params, seed)
        self._time_keygen(keys)
        self._round_trip(keys.secret_key)
        return keys

    def _time_keygen(self, keys: KeyPair) -> None:
        """Each attempt fills the tables once, so a failure costs the cycles until the next does."""
        trace = self._probe.trace(Operation.KEYGEN, keys.cycles)
        starts = trace.starts(Activity.TABLES)
        if len(starts) != keys.attempts:
            raise DeviceError(f"the trace shows {len(starts)} attempts, and not {keys.attempts}")
        self._failed_attempts += [later - earlier for earlier, later in pairwise(starts)]
        if keys.attempts == 1:
            self._traces["keygen"] = trace

    def _rejection_secret(self, secret_key: bytes, forged: bytes) -> bytes:
        s = secret_key[self._params.code.secret_key_fields["rejection"].start :]
        return hashed(Prefix.REJECTED, s + forged)


RUN = McElieceRun
