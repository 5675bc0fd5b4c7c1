"""Keys in DER: SubjectPublicKeyInfo and PKCS#8. docs/files.md lists the identifiers."""

from contextlib import suppress
from itertools import product

from cryptography.hazmat import asn1
from cryptography.x509 import ObjectIdentifier

from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, Code, ParameterSet
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import Contents, FileKind, Form, key_bytes


def _arc(arc: str, codes: list[str], forms: list[str]) -> dict[str, ParameterSet]:
    names = (code + form for code, form in product(codes, forms))
    return {f"{arc}.{number}": PARAMETER_SETS[name] for number, name in enumerate(names, 1)}


_ISO = _arc("1.0.18033.2.2.6", list(CODES)[1:], ["", "f", "pc", "pcf"])
_BOUNCY_CASTLE = _arc("1.3.6.1.4.1.22554.5.1", list(CODES), ["", "f"])
_BOTAN = _arc("1.3.6.1.4.1.25258.1.18", list(CODES)[2:], ["pc", "pcf"])
_SETS = _ISO | _BOUNCY_CASTLE | _BOTAN

# The identifiers that each dialect knows. Without a choice, a set takes the first that has it.
_DIALECTS = {"iso": _ISO, "botan": _BOUNCY_CASTLE | _BOTAN, "bouncycastle": _BOUNCY_CASTLE}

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


@asn1.sequence
class _SecretKeyParts:
    version: int
    seed: bytes
    pivots: bytes
    goppa: bytes
    control: bytes
    rejection: bytes


def identifier(params: ParameterSet, dialect: str | None = None) -> str:
    if dialect is not None and dialect not in _DIALECTS:
        raise InputError(f"unknown dialect {dialect!r}; the dialects are {', '.join(_DIALECTS)}")
    for dotted, known in (_DIALECTS[dialect] if dialect else _SETS).items():
        if known == params:
            return dotted
    if others := [name for name, sets in _DIALECTS.items() if params in sets.values()]:
        raise InputError(
            f"{params.name} has no identifier in the dialect {dialect}; "
            f"use --dialect {' or '.join(others)}"
        )
    raise InputError(f"{params.name} has no identifier for PEM or DER; use --format raw or hex")


def encode(kind: FileKind, key: bytes, params: ParameterSet, dialect: str | None = None) -> bytes:
    dotted = identifier(params, dialect)
    algorithm = _Algorithm(identifier=ObjectIdentifier(dotted))
    if kind is FileKind.PUBLIC_KEY:
        return asn1.encode_der(_PublicKeyInfo(algorithm=algorithm, key=asn1.BitString(key, 0)))
    if dotted in _ISO:
        key = asn1.encode_der(key)
    elif dialect == "bouncycastle":
        key = _in_parts(key, params.code)
    return asn1.encode_der(_PrivateKeyInfo(version=0, algorithm=algorithm, key=key))


def _in_parts(key: bytes, code: Code) -> bytes:
    parts = {name: key[span.start : span.stop] for name, span in code.secret_key_fields.items()}
    return asn1.encode_der(_SecretKeyParts(version=0, **parts))


def decode(der: bytes, kind: FileKind) -> Contents | None:
    """The key, or None if these bytes have neither structure."""
    if len(der) > _LONGEST:
        return None
    try:
        found, dotted, key = _fields(der)
    except ValueError:
        return None
    if dotted not in _SETS:
        raise InputError(f"holds a key of another algorithm ({dotted}), not Classic McEliece")
    if found is not kind:
        raise InputError(f"holds a {found}, not a {kind}")
    params = _SETS[dotted]
    size = key_bytes(kind, params)
    if len(bare := key if len(key) == size else _unwrapped(key)) != size:
        raise InputError(f"its {kind} has {len(bare)} bytes; expected {size} ({params.name})")
    return Contents(bare, Form.KEY_INFO, params)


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
