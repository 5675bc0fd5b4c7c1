"""X25519 as a KEM, whose ciphertext is a new public key, with keys as OpenSSL writes them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

import cryptography
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.serialization import load_der_private_key, load_der_public_key

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import armour, text

NAME, KEY_BYTES = "X25519", 32
LIBRARY = f"cryptography {cryptography.__version__}"
_LONGEST_FILE = 2**16  # With a mail around the key. Longer files are those of KEMs.
_Half = X25519PrivateKey | X25519PublicKey
_Key = TypeVar("_Key", X25519PrivateKey, X25519PublicKey)


def public_key_in(file: bytes) -> bytes | None:
    """The raw key, or None if the file has no key of X25519."""
    if not (key := _only(X25519PublicKey, keys := _keys_in(file))) and keys:
        raise InputError(
            "holds a secret key of X25519, not a public key; "
            "`openssl pkey -pubout -in FILE -out PUBLIC_FILE` writes its public key"
        )
    return key.public_bytes_raw() if key else None


def secret_key_in(file: bytes) -> X25519PrivateKey | None:
    if not (key := _only(X25519PrivateKey, keys := _keys_in(file))) and keys:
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


def _only(kind: type[_Key], keys: Sequence[object]) -> _Key | None:
    """The one key of this kind, which may be there many times."""
    found = [key for key in keys if isinstance(key, kind)]
    if len({*map(_public_half, found)}) > 1:
        raise InputError(f"holds several keys of {NAME}; keep only one")
    return found[0] if found else None


def _public_half(key: _Half) -> bytes:
    return (key.public_key() if isinstance(key, X25519PrivateKey) else key).public_bytes_raw()


def _keys_in(file: bytes) -> list[_Half]:
    """As DER, or as PEM in any text that the keys of KEMs may be in."""
    if len(file) > _LONGEST_FILE:
        return []
    blocks = [*armour.blocks(text.clean(file))]
    found = [*map(_key_in_block, blocks)] or [_key_in_der(file)]
    if any(found) and not all(found):  # A KEM's key beside it must not be left out unseen.
        raise InputError(f"holds another block beside its key of {NAME}; give each key a file")
    return [*filter(None, found)]


def _key_in_block(block: armour.Block) -> _Half | None:
    with suppress(InputError):
        return _key_in_der(text.from_base64(block.body, block.line))


def _key_in_der(der: bytes) -> _Half | None:
    for load in (load_der_public_key, partial(load_der_private_key, password=None)):
        with suppress(ValueError, TypeError, UnsupportedAlgorithm):
            if isinstance(key := load(der), _Half):
                return key
    return None
