"""Records of known answers as a device makes them."""

from functools import partial

from litepqc.cores.scheme import KemSet
from litepqc.sw.host.device import Device
from litepqc.sw.host.known_answers.records import Keygen, Record, record_of, seeds
from litepqc.sw.host.schemes import kem_of

_FIRST_ATTEMPTS = 16  # At encapsulation. No set's first record takes more than six.
_ATTEMPTS = 1024  # Enough for any seed: a standard set accepts more than one draw in four.


def make_record(device: Device, params: KemSet, seed: bytes) -> Record:
    return _record(device, params, seed, partial(_keygen, device, params), _ATTEMPTS)


def first_records(
    device: Device, params: KemSet, keygen: Keygen | None = None
) -> tuple[Record, Record]:
    """The first record of `params`, and that of its twin with the published digest."""
    [seed], twin = seeds(1), kem_of(params).published_twin(params)
    own = _record(device, params, seed, keygen or partial(_keygen, device, params), _FIRST_ATTEMPTS)
    if twin == params:
        return own, own
    return own, _record(device, twin, seed, lambda _: (own.pk, own.sk), _FIRST_ATTEMPTS)


def decapsulates(device: Device, params: KemSet, record: Record) -> bool:
    """Whether decapsulation gives the record's shared secret."""
    return device.decap(record.sk, record.ct, params).shared_secret == record.ss


def _keygen(device: Device, params: KemSet, seed: bytes) -> tuple[bytes, bytes]:
    keys = device.keygen(params, seed)
    return keys.public_key, keys.secret_key


def _record(device: Device, params: KemSet, seed: bytes, keygen: Keygen, attempts: int) -> Record:
    def encap(public_key: bytes, random: bytes) -> tuple[bytes, bytes]:
        sent = device.encap(public_key, params, random)
        return sent.ciphertext, sent.shared_secret

    draws = kem_of(params).draws(params, attempts)
    return record_of(seed, params.seed_bytes, draws, keygen, encap)
