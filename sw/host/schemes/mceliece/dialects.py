"""How other libraries keep its keys in PEM and DER. See docs/reference/files.md."""

from itertools import product

from cryptography.hazmat import asn1

from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, ParameterSet
from litepqc.sw.host.schemes.conventions import Dialect, in_octet_string


@asn1.sequence
class _SecretKeyParts:
    version: int
    seed: bytes
    pivots: bytes
    goppa: bytes
    control: bytes
    rejection: bytes


def _in_parts(key: bytes, params: ParameterSet) -> bytes:
    fields = params.code.secret_key_fields
    parts = {name: key[span.start : span.stop] for name, span in fields.items()}
    return asn1.encode_der(_SecretKeyParts(version=0, **parts))


def _arc(arc: str, codes: list[str], forms: list[str]) -> dict[ParameterSet, str]:
    names = (code + form for code, form in product(codes, forms))
    return {PARAMETER_SETS[name]: f"{arc}.{number}" for number, name in enumerate(names, 1)}


_ISO = _arc("1.0.18033.2.2.6", list(CODES)[1:], ["", "f", "pc", "pcf"])
_BOUNCY_CASTLE = _arc("1.3.6.1.4.1.22554.5.1", list(CODES), ["", "f"])
_BOTAN = _arc("1.3.6.1.4.1.25258.1.18", list(CODES)[2:], ["pc", "pcf"])

DIALECTS = {
    "iso": Dialect(_ISO, secret_key=in_octet_string),
    "botan": Dialect(_BOUNCY_CASTLE | _BOTAN),
    "bouncycastle": Dialect(_BOUNCY_CASTLE, secret_key=_in_parts),
}
