"""What an input file is wanted for, and what it turns out to hold."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from litepqc.sw.host.schemes import AnySet


class FileKind(StrEnum):
    PUBLIC_KEY = "public key"
    SECRET_KEY = "secret key"
    CIPHERTEXT = "ciphertext"
    SIGNATURE = "signature"
    ERROR = "error vector"
    SEED = "seed"
    RANDOM = "random input"


class Form(StrEnum):
    RAW = "raw bytes"
    HEX = "hex"
    BASE64 = "base64"
    EXPORT = "the console's export"
    KEY_INFO = "PEM or DER"
    CERTIFICATE = "a certificate"


@dataclass(frozen=True)
class Contents:
    """The standard's raw bytes, the form in which they were kept, and the set if that names it."""

    data: bytes = field(repr=False)
    form: Form
    params: "AnySet | None" = None


def key_bytes(kind: FileKind, params: "AnySet") -> int:
    """Of a key, a ciphertext or a signature. It is 0 if the set's standard has no such thing."""
    return getattr(params, f"{kind.name.lower()}_bytes", 0)
