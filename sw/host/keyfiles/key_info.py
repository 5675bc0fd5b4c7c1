"""Keys in DER: SubjectPublicKeyInfo and PKCS#8. docs/files.md lists the identifiers."""

from contextlib import suppress

from cryptography.hazmat import asn1
from cryptography.x509 import ObjectIdentifier

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import Contents, FileKind, Form, key_bytes
from litepqc.sw.host.schemes import SCHEMES, AnySet, scheme_of
from litepqc.sw.host.schemes.scheme import Dialect

_NAMES = [
    name
    for scheme in SCHEMES
    for dialect in scheme.dialects.values()
    for name in dialect.identifiers.items()
]
_LONGEST = 2**21  # Bytes of DER. The largest secret key with its public key has two thirds of it.


@asn1.sequence
class _Algorithm:
    identifier: ObjectIdentifier


@asn1.sequence
class _PublicKeyInfo:
    algorithm: _Algorithm
    key: asn1.BitString


@asn1.sequence
class _PrivateKeyInfo:
    version: int
    algorithm: _Algorithm
    key: bytes


def identifier(params: AnySet, dialect: str | None = None) -> str:
    return _dialect(params, dialect).identifiers[params]


def _dialect(params: AnySet, name: str | None) -> Dialect[AnySet]:
    """Without a choice, a set takes the first that has an identifier for it."""
    dialects = scheme_of(params).dialects
    if name is not None and name not in dialects:
        raise InputError(f"unknown dialect {name!r}; the dialects are {', '.join(dialects)}")
    able = [each for each, dialect in dialects.items() if params in dialect.identifiers]
    if not able:
        raise InputError(f"{params.name} has no identifier for PEM or DER; use --format raw or hex")
    if name is not None and name not in able:
        raise InputError(
            f"{params.name} has no identifier in the dialect {name}; "
            f"use --dialect {' or '.join(able)}"
        )
    return dialects[name or able[0]]


def encode(kind: FileKind, key: bytes, params: AnySet, dialect: str | None = None) -> bytes:
    chosen = _dialect(params, dialect)
    algorithm = _Algorithm(identifier=ObjectIdentifier(chosen.identifiers[params]))
    if kind is FileKind.PUBLIC_KEY:
        bits = asn1.BitString(chosen.public_key(key, params), 0)
        return asn1.encode_der(_PublicKeyInfo(algorithm=algorithm, key=bits))
    key = chosen.secret_key(key, params)
    return asn1.encode_der(_PrivateKeyInfo(version=0, algorithm=algorithm, key=key))


def decode(der: bytes, kind: FileKind) -> Contents | None:
    """The key, or None if these bytes have neither structure."""
    if len(der) > _LONGEST:
        return None
    try:
        found, dotted, key = _fields(der)
    except ValueError:
        return None
    if not (sets := [params for params, name in _NAMES if name == dotted]):
        ours = " or ".join(scheme.title for scheme in SCHEMES)
        raise InputError(f"holds a key of another algorithm ({dotted}), not {ours}")
    if found is not kind:
        raise InputError(f"holds a {found}, not a {kind}")
    params = sets[0]
    if not (size := key_bytes(kind, params)):
        raise InputError(f"holds another library's {kind} of {scheme_of(params).title}")
    if len(bare := key if len(key) == size else _unwrapped(key)) != size:
        raise InputError(f"its {kind} has {len(bare)} bytes; expected {size} ({params.name})")
    return Contents(bare, Form.KEY_INFO, scheme_of(params).sets_of_key(bare, sets)[0])


def _fields(der: bytes) -> tuple[FileKind, str, bytes]:
    """Read loosely, so that other algorithms' parameters and PKCS#8's attributes may be there."""
    match _sequence(der):
        case [algorithm, bits]:
            kind, key = FileKind.PUBLIC_KEY, bits.parse(asn1.BitString).as_bytes()
        case [version, algorithm, octets, *_] if version.parse(int) in (0, 1):
            kind, key = FileKind.SECRET_KEY, octets.parse(bytes)
        case _:
            raise ValueError("not a key")
    first, *_ = _sequence(asn1.encode_der(algorithm))
    return kind, first.parse(ObjectIdentifier).dotted_string, key


def _unwrapped(key: bytes) -> bytes:
    """Bouncy Castle puts a key in a second OCTET STRING, or its parts in a SEQUENCE."""
    with suppress(ValueError):
        return asn1.decode_der(bytes, key)
    with suppress(ValueError):
        parts = _sequence(key)
        return b"".join(part.parse(bytes) for part in parts[1:6] or parts)  # After a version.
    return key


def _sequence(der: bytes) -> list[asn1.TLV]:
    return asn1.decode_der(list[asn1.TLV], der)
