"""What an input file turns out to hold, and how large that should be."""

from dataclasses import dataclass, field
from hashlib import shake_256

from litepqc.cores.engine.operations import FINGERPRINT_BYTES
from litepqc.cores.scheme import AnySet, Signer
from litepqc.cores.schemes import scheme_of
from litepqc.sw.host.keyfiles.file_kinds import FileKind, Form


@dataclass(frozen=True)
class Contents:
    """The standard's raw bytes, the form in which they were kept, and the set if that names it.

    A secret key may come with its `seed`. If it is kept only as that, the seed is its `data` too.
    """

    data: bytes = field(repr=False)
    form: Form
    params: AnySet | None = None
    seed: bytes | None = field(default=None, repr=False, compare=False)


def fingerprint(public_key: bytes) -> bytes:
    """What an engine's operation of that name gives."""
    return shake_256(public_key).digest(FINGERPRINT_BYTES)


def key_bytes(kind: FileKind, params: AnySet) -> int:
    """Of a key, a ciphertext or a signature. It is 0 if the set's standard has no such thing."""
    if kind is FileKind.SECRET_KEY and isinstance(scheme := scheme_of(params), Signer):
        return 0 if scheme.indices(params) else scheme.secret_key_bytes(params)
    return getattr(params, f"{kind.name.lower()}_bytes", 0)
