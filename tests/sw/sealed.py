"""Keys for sealed files, which other libraries have made."""

from functools import cache
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)
from pqcrypto.kem import mceliece_348864f, ml_kem_768


def _pem(key):
    return (
        key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo),
        key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
    )


_MAKERS = {
    "curve": lambda: _pem(X25519PrivateKey.generate()),
    "seed": lambda: _pem(MLKEM768PrivateKey.generate()),
    "lattice": ml_kem_768.keygen,
    "code": mceliece_348864f.keygen,
}


@cache
def pair(name):
    """A name with a number after it is another pair of the same kind."""
    return _MAKERS[name.rstrip("0123456789")]()


def write_keys(*names):
    for name in names:
        for suffix, key in zip(("pk", "sk"), pair(name), strict=True):
            Path(f"{name}.{suffix}").write_bytes(key)
