"""A KEM's known answers, by NIST's procedure."""

from collections.abc import Callable

from litepqc.cores.scheme import KemSet
from litepqc.sw.host.device import Device
from litepqc.sw.host.known_answers.cases import Case, Drbg, seeds
from litepqc.sw.host.schemes import kem_of

Keygen = Callable[[bytes], tuple[bytes, bytes]]
"""From a seed to the public and the secret key."""
Encap = Callable[[bytes, bytes], tuple[bytes, bytes]]
"""From a public key and random bytes to the ciphertext and the shared secret."""


def case_of(params: KemSet, keygen: Keygen, encap: Encap, seed: bytes | None = None) -> Case:
    """That of `seed`, or else the first of every file."""
    seed, own = seed or seeds(1)[0], kem_of(params)
    drbg, draws = Drbg(seed), [own.scheme.random_bytes(params)] * own.most_attempts(params)
    pk, sk = keygen(b"".join(map(drbg.request, own.seed_requests(params))))
    return Case(seed, pk, sk, *encap(pk, b"".join(map(drbg.request, draws))))


def run_case(
    device: Device, params: KemSet, seed: bytes | None = None, keygen: Keygen | None = None
) -> Case:
    """The same on `device`, unless the keys are to come from another `keygen`."""

    def own_keygen(seed: bytes) -> tuple[bytes, bytes]:
        keys = device.keygen(params, seed)
        return keys.public_key, keys.secret_key

    def encap(public_key: bytes, random: bytes) -> tuple[bytes, bytes]:
        sent = device.encap(public_key, params, random)
        return sent.ciphertext, sent.shared_secret

    return case_of(params, keygen or own_keygen, encap, seed)


def first_cases(device: Device, params: KemSet, keygen: Keygen | None = None) -> tuple[Case, Case]:
    """The first case of `params`, and that of its twin with the published digest."""
    own, twin = run_case(device, params, None, keygen), kem_of(params).published_twin(params)
    return own, own if twin == params else run_case(device, twin, None, lambda _: (own.pk, own.sk))


def decapsulates(device: Device, params: KemSet, case: Case) -> bool:
    """Whether decapsulation gives the case's shared secret."""
    return device.decap(case.sk, case.ct, params).shared_secret == case.ss
