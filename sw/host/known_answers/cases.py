"""The cases of NIST's known answers: their random generator, their seeds and their digests."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

ALL_CASES = 100
"""As many as NIST's generator writes."""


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
        first = ((self._counter + 1) % 2**128).to_bytes(16)
        self._counter += -(-length // 16)
        return Cipher(algorithms.AES(self._key), modes.CTR(first)).encryptor().update(bytes(length))

    def _update(self, data: bytes) -> None:
        state = bytes(a ^ b for a, b in zip(self._stream(self.SEED_BYTES), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:], "big")


@dataclass(frozen=True)
class Case:
    """One of the up to 100 in a known-answer file."""

    seed: bytes
    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes

    @property
    def digest(self) -> str:
        """The SHA-256 of the case's text, as the first of its file."""
        return digest_of([self])

    def text(self, count: int) -> str:
        lines = "".join(f"{name} = {value.hex().upper()}\n" for name, value in vars(self).items())
        return f"count = {count}\n{lines}"


def digest_of(cases: Iterable[Case]) -> str:
    """The SHA-256 of the first cases of a file, with an empty line between them."""
    text = "\n".join(case.text(count) for count, case in enumerate(cases))
    return hashlib.sha256(text.encode()).hexdigest()


def seeds(count: int) -> list[bytes]:
    """Those of the first cases of every file."""
    drbg = Drbg(bytes(range(Drbg.SEED_BYTES)))
    return [drbg.request(Drbg.SEED_BYTES) for _ in range(count)]
