"""Times each operation of the KEM on the simulated SoC, and checks each result."""

from dataclasses import dataclass
from itertools import pairwise
from random import Random

from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import Operation
from litepqc.cores.mceliece.params import SEED_BYTES, ParameterSet
from litepqc.cores.mceliece.prefixes import Prefix
from litepqc.soc.fpga.boards import CLOCK_HZ
from litepqc.soc.schemes.mceliece.samples import hashed
from litepqc.sw.host.bench.calls import Overhead, time_call
from litepqc.sw.host.bench.keys import KeyCost, failing_seed, success_probability
from litepqc.sw.host.bench.probe import Probe
from litepqc.sw.host.bench.trace import Breakdown, Trace
from litepqc.sw.host.errors import DeviceError
from litepqc.sw.host.known_answers.hardware import first_records
from litepqc.sw.host.known_answers.records import Record
from litepqc.sw.host.results import Encapsulation, KeyPair
from litepqc.sw.host.schemes.mceliece import kat

_FAILURES = 4  # Keys of a plain set are made until so many attempts have failed,
_MAX_KEYS = 8  # or there are so many keys.
_TIMELINE_SLICES = 500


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


def measure(probe: Probe, params: ParameterSet, *, with_link: bool) -> Measurement:
    """Raises `DeviceError` for a wrong result. `with_link` adds a user's key exchange."""
    return _Run(probe, params, with_link).measure()


class _Run:
    def __init__(self, probe: Probe, params: ParameterSet, with_link: bool) -> None:
        self._probe, self._params, self._with_link = probe, params, with_link
        self._random = Random(0)
        self._traces: dict[str, Trace] = {}
        self._failures: list[int] = []
        self._checks: dict[str, None] = {}

    def measure(self) -> Measurement:
        params = self._params
        first = self._known_answer()
        self._time_decap(first.sk, self._time_encap(first.pk))
        self._check_rejection(first.sk, first.ct)
        for _ in range(1, _MAX_KEYS):
            if not params.semi_systematic and len(self._failures) < _FAILURES:
                self._another_key(self._random.randbytes(SEED_BYTES))
        if params.semi_systematic and (seed := failing_seed(params.code, self._random)):
            self._another_key(seed)
        if "keygen" not in self._traces:  # A secret key begins with the seed that succeeded.
            again = self._another_key(first.sk[:SEED_BYTES])
            self._check(
                "a key from its own seed", (again.secret_key, again.attempts), (first.sk, 1)
            )

        attempt, overheads = self._traces["keygen"], self._exchange() if self._with_link else {}
        return Measurement(
            KeyCost(attempt.cycles, self._failures, success_probability(params)),
            {name: self._traces[name].breakdown() for name in ("keygen", "encap", "load", "decap")},
            attempt.timeline(_TIMELINE_SLICES),
            overheads,
            list(self._checks),
            self._probe.info.clock_hz or CLOCK_HZ,
        )

    def _known_answer(self) -> Record:
        """The first key. A `pc` set shares it with its twin, which has the published digest."""
        probe, params = self._probe, self._params
        twin = kat.without_confirmation(params)

        def keygen(seed: bytes) -> tuple[bytes, bytes]:
            keys = probe.keygen(params, seed)
            self._time_attempts(keys)
            return keys.public_key, keys.secret_key

        own, plain = first_records(probe, params, keygen)
        if digest := kat.PUBLISHED.get(twin.name):
            self._check(f"the published known answer of {twin.name}", plain.digest, digest)
        if secret := kat.PUBLISHED_SECRETS.get(params.name):
            self._check(f"the published shared secret of {params.name}", own.ss.hex(), secret)
        return own

    def _another_key(self, seed: bytes) -> KeyPair:
        keys = self._probe.keygen_in_place(self._params, seed)
        self._time_attempts(keys)
        sent = self._probe.encap_in_place(self._params, self._draws())
        received = self._probe.decap(keys.secret_key, sent.ciphertext, self._params)
        self._check("round trips", received.shared_secret, sent.shared_secret)
        return keys

    def _time_attempts(self, keys: KeyPair) -> None:
        """Each attempt fills the tables once, so a failure costs the cycles until the next does."""
        trace = self._probe.trace(Operation.KEYGEN, keys.cycles)
        starts = trace.starts(Activity.TABLES)
        if len(starts) != keys.attempts:
            raise DeviceError(f"the trace shows {len(starts)} attempts, and not {keys.attempts}")
        self._failures += [later - earlier for earlier, later in pairwise(starts)]
        if keys.attempts == 1:
            self._traces["keygen"] = trace

    def _time_encap(self, public_key: bytes) -> Encapsulation:
        """Finds a draw that is accepted, and then times it alone."""
        probe, params, draws = self._probe, self._params, self._draws()
        size, found = params.code.draw_bytes, probe.encap(public_key, params, draws)
        sent = probe.encap(public_key, params, draws[(found.attempts - 1) * size :][:size])
        self._traces["encap"] = probe.trace(Operation.ENCAP, sent.cycles)
        return sent

    def _time_decap(self, secret_key: bytes, sent: Encapsulation) -> None:
        probe = self._probe
        received = probe.decap(secret_key, sent.ciphertext, self._params)
        self._check("round trips", received.shared_secret, sent.shared_secret)
        self._traces["load"] = probe.trace(Operation.LOAD_KEY, received.load_cycles)
        self._traces["decap"] = probe.trace(Operation.DECAP, received.cycles)

    def _exchange(self) -> dict[str, Overhead]:
        """A whole key exchange as a user makes it, each call right after the one before."""
        probe, params, traces = self._probe, self._params, self._traces
        keys, keygen = time_call(probe, lambda: probe.keygen(params), traces["keygen"])
        sent, encap = time_call(
            probe, lambda: probe.encap(keys.public_key, params), traces["encap"]
        )
        received, decap = time_call(
            probe, lambda: probe.decap(keys.secret_key, sent.ciphertext, params)
        )
        self._check("round trips", received.shared_secret, sent.shared_secret)
        return {"keygen": keygen, "encap": encap, "decap": decap}

    def _check_rejection(self, secret_key: bytes, ciphertext: bytes) -> None:
        forged = bytes([ciphertext[0] ^ 1]) + ciphertext[1:]
        s = secret_key[self._params.code.secret_key_fields["rejection"].start :]
        expected = hashed(Prefix.REJECTED, s + forged)
        found = self._probe.decap(secret_key, forged, self._params).shared_secret
        self._check("implicit rejection", found, expected)

    def _draws(self) -> bytes:
        return self._random.randbytes(kat.DRAWS * self._params.code.draw_bytes)

    def _check(self, what: str, found: object, expected: object) -> None:
        if found != expected:
            raise DeviceError(f"the hardware fails the check of {what}, so no figure is reported")
        self._checks[what] = None
