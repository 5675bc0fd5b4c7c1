"""How a record of known answers is made from its seed, and what is hashed of it."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

ALL_RECORDS = 100
"""As many as NIST's generator writes."""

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
        return digest_of([self])

    def text(self, count: int) -> str:
        lines = "".join(f"{name} = {value.hex().upper()}\n" for name, value in vars(self).items())
        return f"count = {count}\n{lines}"


def digest_of(records: Iterable[Record]) -> str:
    """The SHA-256 of the first records of a file, with an empty line between them."""
    text = "\n".join(record.text(count) for count, record in enumerate(records))
    return hashlib.sha256(text.encode()).hexdigest()


def seeds(count: int) -> list[bytes]:
    """Those of the first records of every file."""
    drbg = Drbg(bytes(range(Drbg.SEED_BYTES)))
    return [drbg.request(Drbg.SEED_BYTES) for _ in range(count)]


def record_of(
    seed: bytes, key_draw: int, draws: Iterable[int], keygen: Keygen, encap: Encap
) -> Record:
    """Key generation asks the generator for `key_draw` bytes, and encapsulation for `draws`."""
    drbg = Drbg(seed)
    pk, sk = keygen(drbg.request(key_draw))
    ct, ss = encap(pk, b"".join(map(drbg.request, draws)))
    return Record(seed, pk, sk, ct, ss)
