"""The known answers that xmss-reference's test/vectors.c prints."""

from hashlib import shake_128

from litepqc.cores.xmss.params import IDENTIFIER_BYTES, SEED_BYTES, ParameterSet

SEED, MESSAGE = bytes(range(SEED_BYTES)), b"\x25"
PUBLISHED = {
    "XMSS-SHA2_10_256": "7de72d192121f414d4bb 8b6cb278d50a3694ca38",
    "XMSSMT-SHA2_20/4_256": "9df4c75282451bf2bc53 fd4ff4c18801147b2804",
}


def index(params: ParameterSet) -> int:
    return 2 ** (params.height - 1)


def digests(public_key: bytes, signature: bytes) -> str:
    parts = public_key[IDENTIFIER_BYTES:], signature
    return " ".join(shake_128(part).hexdigest(10) for part in parts)
