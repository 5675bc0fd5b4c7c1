"""How other libraries keep its keys in PEM and DER. See docs/reference/files.md."""

from contextlib import suppress

from cryptography.hazmat import asn1

from litepqc.cores.mlkem.params import PARAMETER_SETS
from litepqc.sw.host.schemes.conventions import Dialect, in_octet_string

_NIST = {
    params: f"2.16.840.1.101.3.4.4.{number}"
    for number, params in enumerate(PARAMETER_SETS.values(), 1)
}
_SEED_TAG = b"\x80"  # An OCTET STRING with the implicit tag [0].


@asn1.sequence
class _Both:
    seed: bytes
    key: bytes


def _seed_alone(seed: bytes, key: bytes) -> bytes:
    return _SEED_TAG + asn1.encode_der(seed)[1:]


def _both(seed: bytes, key: bytes) -> bytes:
    return asn1.encode_der(_Both(seed=seed, key=key))


def split_seed(octets: bytes) -> tuple[bytes | None, bytes]:
    with suppress(ValueError):
        if (choice := asn1.decode_der(asn1.TLV, octets)).tag_bytes == _SEED_TAG:
            return bytes(choice.data), bytes(choice.data)
        both = asn1.decode_der(_Both, octets)
        return both.seed, both.key
    return None, octets


DIALECTS = {
    "cryptography": Dialect(
        _NIST, secret_key=in_octet_string, with_seed=_seed_alone, seed_alone=True
    ),
    "openssl": Dialect(_NIST, secret_key=in_octet_string, with_seed=_both),
}
