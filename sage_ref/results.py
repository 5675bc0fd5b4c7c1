"""What the model of a KEM gives, if it never needs a second attempt."""

from typing import NamedTuple


class KeyPair(NamedTuple):
    public_key: bytes
    secret_key: bytes


class Encapsulation(NamedTuple):
    ciphertext: bytes
    shared_secret: bytes
