"""The sets of RFC 8391 and SP 800-208 that no engine has: all but those of SHA-256 in full."""

from litepqc.cores.xmss.params import IDENTIFIER_BYTES, PARAMETER_SETS, ParameterSet
from litepqc.sw.host.schemes.conventions import Unsupported

# The identifiers count through a family's shapes once for SHA2 with 256 bits, and then for these.
_HASHES = (
    *(("SHA2", 512), ("SHAKE", 256), ("SHAKE", 512)),
    *(("SHA2", 192), ("SHAKE256", 256), ("SHAKE256", 192)),
)
_CHECKSUM_CHAINS = 3


def _with_hash(like: ParameterSet, turn: int, function: str, bits: int) -> Unsupported:
    shapes = sum((each.layers > 1) == (like.layers > 1) for each in PARAMETER_SETS.values())
    node, chains = bits // 8, bits // 4 + _CHECKSUM_CHAINS
    return Unsupported(
        name=f"{like.name.replace('SHA2', function).removesuffix('256')}{bits}",
        identifier=like.identifier + turn * shapes,
        public_key_bytes=IDENTIFIER_BYTES + 2 * node,
        signature_bytes=like.index_bytes + node * (1 + like.layers * chains + like.height),
        like=like,
    )


UNSUPPORTED = tuple(
    _with_hash(like, turn, function, bits)
    for turn, (function, bits) in enumerate(_HASHES, start=1)
    for like in PARAMETER_SETS.values()
)
