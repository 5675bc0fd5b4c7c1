"""What a KEM's plain model makes of a seed and an encapsulation's random bytes."""

from typing import NamedTuple


class Exchange(NamedTuple):
    public_key: bytes
    secret_key: bytes
    ciphertext: bytes
    shared_secret: bytes
