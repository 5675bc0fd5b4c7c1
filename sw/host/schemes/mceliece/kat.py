"""NIST's known-answer procedure for KEMs, and the published answers for its first record."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from litepqc.cores.mceliece.params import SEED_BYTES, ParameterSet
from litepqc.sw.host.device import Device
from litepqc.sw.host.schemes.mceliece.parameter_sets import parameter_set

PUBLISHED = {
    "mceliece348864": "6f0f50626df15ce403c0c1d5f91648245282afebcac90e5db3595ce9b20b1817",
    "mceliece348864f": "9b17b21becc1d3acf9df0a6d87875790259c075abeb50f97ea254c8d29395a41",
    "mceliece460896": "03124a66e44aea18a3c1fcd63be22f2217ec5514b7d84166b1da71094c251769",
    "mceliece460896f": "a027478ab01849de3d492176ea95c071110bcb8f7e4e6afa136a30cd1a1f6074",
    "mceliece6688128": "4c825bf86378d76b197caca6f957942c0cc98b50ce4a6b26cad6efa25d1d20c6",
    "mceliece6688128f": "1fa84d1abd8ef104cdcf75277ca4399475945e97087dde3183a09415e1d61987",
    "mceliece6960119": "8feea532732502134b7965fd495e6618b09f0b4747c2d94b29a85a90a0b6cc8a",
    "mceliece6960119f": "9a586a40d1af4819efb3f7343a05c260bd27d7e5d450945fee0ace5593761c3b",
    "mceliece8192128": "cbe9b802465df7a7b3a59a08d3bd3ea603b6277532c15f89418b8d0d6508ee24",
    "mceliece8192128f": "f497b217022465568f0ed6c7987c462b74ba2d3e39f963ac357436c727ed9bdb",
}
"""`Record.digest` of the round-4 submission's known answers, as PQClean lists them."""

PUBLISHED_SECRETS = {
    "mceliece6688128pc": "18a3e9906e03926aa87e0e910c570f5874549b0b1de9e60d50c4031b5eb0b0f6",
    "mceliece6960119pcf": "7adf6895dbbc6ac1621374116e0d9ea53184601edf88b53e55bec013103f9269",
    "mceliece8192128pc": "870b2d45fa3ccea8186f3929de0b68798f65a34d01353b2ebfd6b1fbc2707897",
}
"""The `pc` forms have no published digest. These shared secrets are Botan's known answers."""

DRAWS = 16
"""FixedWeight draws offered to encapsulation. No set's first record takes more than six."""

Keygen = Callable[[bytes], tuple[bytes, bytes]]
"""From a seed to the public and the secret key."""
Encap = Callable[[bytes, bytes], tuple[bytes, bytes]]
"""From a public key and random bytes to the ciphertext and the shared secret."""


class Drbg:
    """The AES-256 CTR-DRBG of NIST SP 800-90A, without a derivation function."""

    SEED_BYTES = 48

    def __init__(self, seed: bytes) -> None:
        if len(seed) != self.SEED_BYTES:
            raise ValueError(f"the seed has {len(seed)} bytes; expected {self.SEED_BYTES}")
        self._key, self._counter = bytes(32), 0
        self._update(seed)

    def request(self, length: int) -> bytes:
        """Each request ends by changing the key, so two short ones differ from one long one."""
        output = self._stream(length)
        self._update(bytes(self.SEED_BYTES))
        return output

    def _stream(self, length: int) -> bytes:
        aes = Cipher(algorithms.AES(self._key), modes.ECB()).encryptor()
        output = b""
        while len(output) < length:
            self._counter = (self._counter + 1) % 2**128
            output += aes.update(self._counter.to_bytes(16, "big"))
        return output[:length]

    def _update(self, data: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._stream(self.SEED_BYTES), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:], "big")


@dataclass(frozen=True)
class Record:
    """A record of a known-answer file."""

    seed: bytes
    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes

    @property
    def digest(self) -> str:
        """The SHA-256 of the record's text, as the first of its file."""
        return hashlib.sha256(self.text(0).encode()).hexdigest()

    def text(self, count: int) -> str:
        lines = "".join(f"{name} = {value.hex().upper()}\n" for name, value in vars(self).items())
        return f"count = {count}\n{lines}"


def record(params: ParameterSet | str, keygen: Keygen, encap: Encap) -> Record:
    """Makes the first record with the given implementation."""
    params = parameter_set(params) if isinstance(params, str) else params
    seed = Drbg(bytes(range(Drbg.SEED_BYTES))).request(Drbg.SEED_BYTES)
    return record_of(seed, params, keygen, encap, DRAWS)


def record_of(
    seed: bytes, params: ParameterSet, keygen: Keygen, encap: Encap, draws: int
) -> Record:
    drbg = Drbg(seed)
    pk, sk = keygen(drbg.request(SEED_BYTES))
    ct, ss = encap(pk, b"".join(drbg.request(params.code.draw_bytes) for _ in range(draws)))
    return Record(seed, pk, sk, ct, ss)


def without_confirmation(params: ParameterSet) -> ParameterSet:
    """The set whose keys a `pc` set shares, and which has a published digest."""
    return replace(params, name=params.name.replace("pc", ""), confirm=False)


def records(device: Device, params: ParameterSet, keygen: Keygen) -> tuple[Record, Record]:
    """The first record of `params` on `device`, and that of the same keys without confirmation."""

    def encap(form: ParameterSet, public_key: bytes, random: bytes) -> tuple[bytes, bytes]:
        sent = device.encap(public_key, form, random)
        return sent.ciphertext, sent.shared_secret

    own, twin = record(params, keygen, partial(encap, params)), without_confirmation(params)
    if not params.confirm:
        return own, own
    return own, record(twin, lambda seed: (own.pk, own.sk), partial(encap, twin))
