"""X25519 as a KEM, whose ciphertext is a new public key, with keys as OpenSSL writes them."""

from contextlib import suppress

import cryptography
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from litepqc.sw.host.errors import InputError

NAME, KEY_BYTES = "X25519", 32
LIBRARY = f"cryptography {cryptography.__version__}"
_LONGEST_FILE = 2**10  # With the listing that `openssl genpkey -text` adds.


def public_key_in(file: bytes) -> bytes | None:
    """The raw key, or None if the file has no key of X25519."""
    if isinstance(key := _key_in(file), X25519PrivateKey):
        raise InputError(
            "holds a secret key of X25519, not a public key; "
            "`openssl pkey -pubout -in FILE -out PUBLIC_FILE` writes its public key"
        )
    return key.public_bytes_raw() if key else None


def secret_key_in(file: bytes) -> X25519PrivateKey | None:
    if isinstance(key := _key_in(file), X25519PublicKey):
        raise InputError("holds a public key of X25519, not a secret key")
    return key


def encapsulate(public_key: bytes) -> tuple[bytes, bytes]:
    """The ciphertext, and the shared secret."""
    own = X25519PrivateKey.generate()
    if (secret := decapsulate(own, public_key)) is None:
        raise InputError("the public key is damaged: it is a point of low order")
    return own.public_key().public_bytes_raw(), secret


def decapsulate(secret_key: X25519PrivateKey, ciphertext: bytes) -> bytes | None:
    """None for a point of low order, which would give a secret that everyone knows."""
    with suppress(ValueError):
        return secret_key.exchange(X25519PublicKey.from_public_bytes(ciphertext))


def _key_in(file: bytes) -> X25519PrivateKey | X25519PublicKey | None:
    loaders = (
        lambda: serialization.load_pem_public_key(file),
        lambda: serialization.load_der_public_key(file),
        lambda: serialization.load_pem_private_key(file, None),
        lambda: serialization.load_der_private_key(file, None),
    )
    for load in loaders if len(file) <= _LONGEST_FILE else ():
        with suppress(ValueError, TypeError, UnsupportedAlgorithm):
            if isinstance(key := load(), X25519PrivateKey | X25519PublicKey):
                return key
    return None
