"""Keys in DER: SubjectPublicKeyInfo, X.509 and PKCS#8. See docs/reference/files.md."""

import warnings
from contextlib import suppress
from typing import Any

from cryptography import x509
from cryptography.hazmat import asn1
from cryptography.x509 import ObjectIdentifier

from litepqc.cores.scheme import AnySet, SignerSet
from litepqc.cores.schemes import SCHEMES, scheme_of
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.contents import Contents, key_bytes
from litepqc.sw.host.keyfiles.file_kinds import FileKind, Form
from litepqc.sw.host.schemes import all_conventions, conventions_of, matching, signers
from litepqc.sw.host.schemes.conventions import Dialect

_LONGEST = 2**21  # Bytes of DER. The largest secret key with its public key has two thirds of it.
_PUBLIC_KEY_TAG = b"\x81"  # Of a BIT STRING, whose first byte counts its unused bits.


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


def find_dialect(params: AnySet, name: str | None) -> Dialect[AnySet]:
    """Without a choice, a set takes the first that has an identifier for it."""
    dialects = conventions_of(params).dialects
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


def encode(
    kind: FileKind,
    key: bytes,
    params: AnySet,
    dialect: str | None = None,
    seed: bytes | None = None,
) -> bytes:
    chosen = find_dialect(params, dialect)
    algorithm = _Algorithm(identifier=ObjectIdentifier(chosen.identifiers[params]))
    if kind is FileKind.PUBLIC_KEY:
        bits = asn1.BitString(chosen.public_key(key, params), 0)
        return asn1.encode_der(_PublicKeyInfo(algorithm=algorithm, key=bits))
    if dialect and chosen.seed_alone and not seed:
        raise InputError(
            f"the secret key lacks its seed, which is all that {dialect} reads, and no seed can be "
            "found from a key. Leave out --dialect to write it for other libraries"
        )
    key = (
        chosen.with_seed(seed, key) if seed and chosen.with_seed else chosen.secret_key(key, params)
    )
    return asn1.encode_der(_PrivateKeyInfo(version=0, algorithm=algorithm, key=key))


def decode(der: bytes, kind: FileKind) -> Contents | None:
    """The key, or None if these bytes have neither structure, and are no certificate."""
    if len(der) > _LONGEST:
        return None
    certified = _certified_key(der)
    try:
        found, dotted, key, companion = _fields(certified or der)
    except ValueError:
        return None
    if certified and found is not kind:
        raise InputError(f"holds a certificate, not a {kind}")
    if not (sets := _sets_named(dotted)):
        ours = " or ".join(scheme.title for scheme in SCHEMES.values())
        raise InputError(f"holds a key of another algorithm ({dotted}), not {ours}")
    if found is not kind:
        raise InputError(f"holds a {found}, not a {kind}")
    params = sets[0]
    if not (size := key_bytes(kind, params)):
        raise InputError(f"holds another library's {kind} of {scheme_of(params).title}")
    sizes, seed = matching.sizes(kind, params), None
    if kind is FileKind.SECRET_KEY and len(key) not in sizes:
        seed, key = conventions_of(params).split_seed(key)
    if seed is not None and len(seed) != params.seed_bytes:
        wanted = f"{params.seed_bytes} ({params.name})"
        raise InputError(f"its seed has {len(seed)} bytes; expected {wanted}")
    bare = key if len(key) in sizes else unwrapped(key)
    if isinstance(params, SignerSet) and kind is FileKind.PUBLIC_KEY:
        family = [*sets, *(each for each in signers.unsupported_sets() if each.like in sets)]
        params = signers.only_one(signers.candidates(bare, None, family))
    elif kind is FileKind.SECRET_KEY:
        bare = matching.without_public_key(bare, [params])
    if len(bare) not in sizes:
        raise InputError(f"its {kind} has {len(bare)} bytes; expected {size} ({params.name})")
    if seed and seed != bare and not conventions_of(params).follows_from(seed, bare, params):
        raise InputError("is damaged: its secret key is not the one that its seed gives")
    if companion:
        is_bare = len(companion) == params.public_key_bytes
        matching.check_halves(bare, companion if is_bare else unwrapped(companion), params)
    return Contents(bare, Form.CERTIFICATE if certified else Form.KEY_INFO, params, seed)


def unwrapped(key: bytes) -> bytes:
    """Bouncy Castle puts a key in a second OCTET STRING, or its parts in a SEQUENCE."""
    with suppress(ValueError):
        return asn1.decode_der(bytes, key)
    with suppress(ValueError):
        parts = _sequence(key)
        return b"".join(part.parse(bytes) for part in parts[1:6] or parts)  # After a version.
    return key


def _sets_named(dotted: str) -> list[Any]:
    """Dialects may share an identifier, and so may sets."""
    dialects = (dialect for each in all_conventions() for dialect in each.dialects.values())
    names = dict.fromkeys(name for dialect in dialects for name in dialect.identifiers.items())
    return [params for params, name in names if name == dotted]


def _certified_key(der: bytes) -> bytes | None:
    """A certificate's SubjectPublicKeyInfo. `public_key()` knows none of our algorithms."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They are of fields that we do not use.
            certificate = x509.load_der_x509_certificate(der)
    except (ValueError, x509.InvalidVersion):
        return None
    fields = _sequence(certificate.tbs_certificate_bytes)
    return asn1.encode_der(fields[5 if certificate.version is x509.Version.v1 else 6])


def _fields(der: bytes) -> tuple[FileKind, str, bytes, bytes | None]:
    """Read loosely, so that other algorithms' parameters and PKCS#8's attributes may be there.

    The last is the public key that PKCS#8 may have beside a secret one.
    """
    match _sequence(der):
        case [algorithm, bits]:
            kind, key, more = FileKind.PUBLIC_KEY, bits.parse(asn1.BitString).as_bytes(), []
        case [version, algorithm, octets, *more] if version.parse(int) in (0, 1):
            kind, key = FileKind.SECRET_KEY, octets.parse(bytes)
        case _:
            raise ValueError("not a key")
    first, *_ = _sequence(asn1.encode_der(algorithm))
    companions = (bytes(each.data)[1:] for each in more if each.tag_bytes == _PUBLIC_KEY_TAG)
    return kind, first.parse(ObjectIdentifier).dotted_string, key, next(companions, None)


def _sequence(der: bytes) -> list[asn1.TLV]:
    return asn1.decode_der(list[asn1.TLV], der)
