"""Our stanza, and the file key that follows from it and from every shared secret."""

import hmac
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from io import BytesIO
from typing import Self

from litepqc.cores.engine.operations import FINGERPRINT_BYTES
from litepqc.cores.scheme import KemSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.schemes import all_conventions
from litepqc.sw.host.schemes.conventions import KemConventions
from litepqc.sw.host.sealing import age, x25519

TYPE = "litepqc/v1"
MOST_KEYS = 16
_CONFIRMATION_BYTES = _CHECKSUM_BYTES = 16
_SIZE_BYTES = 8


class OtherKeysError(InputError):
    """The file may be whole, but the keys at hand do not open it."""


def sealing_sets() -> dict[str, KemSet]:
    """The sets that a stanza may name, beside X25519."""
    kems = (each for each in all_conventions() if isinstance(each, KemConventions))
    schemes = (kem.scheme for kem in kems if kem.seals and not kem.scheme.research)
    return {name: params for scheme in schemes for name, params in scheme.sets.items()}


@dataclass(frozen=True)
class Share:
    """What the stanza has for one key. `name` is that of its set, or X25519."""

    name: str
    fingerprint: bytes
    ciphertext: bytes
    confirmation: bytes = b""

    def __str__(self) -> str:
        return f"{self.name} with the fingerprint {self.fingerprint.hex()}"

    @property
    def params(self) -> KemSet | None:
        return sealing_sets().get(self.name)

    def confirming(self, secret: bytes) -> Self:
        confirmation = age.derive(self.bound(secret), f"{TYPE} confirmation", _CONFIRMATION_BYTES)
        return replace(self, confirmation=confirmation)

    def confirms(self, secret: bytes) -> bool:
        """A KEM gives some secret for any key, so only this shows that the key was right."""
        return hmac.compare_digest(self.confirming(secret).confirmation, self.confirmation)

    def bound(self, secret: bytes) -> bytes:
        return _framed(self.name.encode(), self.fingerprint, self.ciphertext, secret)


def file_key(shares: Sequence[Share], secrets: Sequence[bytes]) -> bytes:
    bound = (share.bound(secret) for share, secret in zip(shares, secrets, strict=True))
    return age.derive(b"".join(bound), f"{TYPE} file key", age.FILE_KEY_BYTES)


def encode(shares: Sequence[Share], size: int) -> age.Stanza:
    """`size` is that of the file's contents. The stanza's own does not depend on it."""
    names = [share.name for share in shares]
    body = b"".join(each.fingerprint + each.ciphertext + each.confirmation for each in shares)
    body += size.to_bytes(_SIZE_BYTES)
    return age.Stanza([TYPE, *names], body + _checksum(names, body))


def is_ours(stanza: age.Stanza) -> bool:
    """Even if it is of another version, or if its type is damaged."""
    return stanza.arguments[0].startswith("litepqc/") or _is_whole(stanza)


def find(stanzas: Sequence[age.Stanza]) -> age.Stanza:
    if found := next(filter(is_ours, stanzas), None):
        return found
    raise OtherKeysError("is for other keys: litepqc has not sealed it, so try `age --decrypt`")


def decode(stanza: age.Stanza) -> tuple[list[Share], int]:
    """The reverse of `encode`, for one that `is_ours`."""
    (kind, *names), is_whole = stanza.arguments, _is_whole(stanza)
    if kind != TYPE and not is_whole and re.fullmatch(r"litepqc/v\d+", kind):
        raise InputError(f"has the format {kind}, and this litepqc reads only {TYPE}; upgrade it")
    if kind != TYPE or not is_whole:
        raise age.damaged("its stanza does not have the checksum that it holds")
    sizes = {name: params.ciphertext_bytes for name, params in sealing_sets().items()}
    sizes[x25519.NAME] = x25519.KEY_BYTES
    if unknown := [name for name in names if name not in sizes]:
        raise InputError(f"is for a key of {unknown[0][:50]}, with which this litepqc cannot seal")
    body = BytesIO(stanza.body)
    shares = [
        Share(name, *map(body.read, (FINGERPRINT_BYTES, sizes[name], _CONFIRMATION_BYTES)))
        for name in names
    ]
    size = int.from_bytes(body.read(_SIZE_BYTES))
    if not 0 < len(shares) <= MOST_KEYS or len(body.read()) != _CHECKSUM_BYTES:
        raise age.damaged("its stanza does not fit the keys that it names")
    return shares, size


def _is_whole(stanza: age.Stanza) -> bool:
    body, checksum = stanza.body[:-_CHECKSUM_BYTES], stanza.body[-_CHECKSUM_BYTES:]
    return checksum == _checksum(stanza.arguments[1:], body)


def _checksum(names: Sequence[str], body: bytes) -> bytes:
    return sha256(_framed(" ".join([TYPE, *names]).encode(), body)).digest()[:_CHECKSUM_BYTES]


def _framed(*fields: bytes) -> bytes:
    return b"".join(len(field).to_bytes(4) + field for field in fields)
