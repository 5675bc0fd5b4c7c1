"""ML-KEM's identifiers, digests and checks of keys."""

import re
from collections.abc import Sequence
from hashlib import sha3_256

from litepqc.cores.mlkem.activity import Activity
from litepqc.cores.mlkem.params import (
    COEFFICIENT_BITS,
    PARAMETER_SETS,
    SEED_BYTES,
    ParameterSet,
    Q,
)
from litepqc.cores.mlkem.scheme import MLKEM
from litepqc.soc.schemes.mlkem import plain_model
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.schemes.conventions import KemConventions
from litepqc.sw.host.schemes.libraries import Library, from_pqcrypto
from litepqc.sw.host.schemes.mlkem import kat
from litepqc.sw.host.schemes.mlkem.dialects import DIALECTS, split_seed


class MlKem(KemConventions[ParameterSet]):
    told_by_sizes, seed_is_key = tuple(PARAMETER_SETS.values()), True
    dialects, published, published_in_full = DIALECTS, kat.FIRST, kat.ALL
    seals = True
    foreground = Activity.PACKING, Activity.PRODUCT, Activity.TRANSFORM, Activity.NOISE
    input_faults = {  # noqa: RUF012 - nothing changes it
        "BAD_KEY": "the INPUT is damaged: it fails the check of FIPS 203"
    }

    def claims(self, name: str) -> bool:
        return bool(re.search(r"(?i)ml[-_. ]?kem", name))

    def public_key_in(self, secret_key: bytes, params: ParameterSet) -> bytes:
        if len(secret_key) == params.seed_bytes:
            return plain_model.key_pair(params, secret_key)[0]
        return _parts(secret_key, params)["public_key"]

    def split_seed(self, octets: bytes) -> tuple[bytes | None, bytes]:
        return split_seed(octets)

    def follows_from(self, seed: bytes, secret_key: bytes, params: ParameterSet) -> bool:
        return plain_model.key_pair(params, seed)[1] == secret_key

    def library(self, params: ParameterSet) -> Library | None:
        from cryptography.hazmat.primitives.asymmetric import mlkem

        if params.name not in PARAMETER_SETS:
            return None
        if not (kind := getattr(mlkem, f"{params.name.replace('-', '')}PublicKey", None)):
            return from_pqcrypto(params.name.lower().replace("-", "_"))
        return Library("cryptography", lambda key: kind.from_public_bytes(key).encapsulate()[::-1])

    def refusal(self, kind: FileKind, key: bytes, params: ParameterSet) -> str | None:
        if kind is FileKind.PUBLIC_KEY:
            reason = _unreduced(key[:-SEED_BYTES])
            if reason and len(key) == params.ciphertext_bytes:
                reason += ". It may be a ciphertext, which has the same size"
            return reason and f"FIPS 203 refuses it, since it has {reason}"
        part = _parts(key, params)
        if sha3_256(part["public_key"]).digest() != part["hash"]:
            return "FIPS 203 refuses it, since its public key does not have the hash that it holds"
        return None

    def flaw(self, secret_key: bytes, params: ParameterSet) -> str | None:
        """Damage to z cannot be seen. It changes only the secrets of rejected ciphertexts."""
        part = _parts(secret_key, params)
        public, matrix_seed = part["public_key"][:-SEED_BYTES], part["public_key"][-SEED_BYTES:]
        for name, vector in (("vector s", part["secret"]), ("public key", public)):
            if reason := _unreduced(vector):
                return f"its {name} has {reason}"
        secret = plain_model.decoded(part["secret"])
        products = (plain_model.dot(row, secret) for row in plain_model.matrix(params, matrix_seed))
        errors = (
            [a - b for a, b in zip(*pair, strict=True)]
            for pair in zip(plain_model.decoded(public), products, strict=True)
        )
        if all(_is_noise(each, params) for each in (*secret, *errors)):
            return None
        return "its vector s does not belong to its public key"


def _parts(secret_key: bytes, params: ParameterSet) -> dict[str, bytes]:
    return {name: secret_key[at.start : at.stop] for name, at in params.secret_key_fields.items()}


def _unreduced(vector: bytes) -> str | None:
    for place, number in enumerate(plain_model.unpack(vector, COEFFICIENT_BITS)):
        if number >= Q:
            return f"a coefficient that is not below {Q}, at byte {place * COEFFICIENT_BITS // 8:,}"
    return None


def _is_noise(transform: Sequence[int], params: ParameterSet) -> bool:
    return all(
        min(each, Q - each) <= params.noise for each in plain_model.inverse_transform(transform)
    )


CONVENTIONS = MlKem(MLKEM)
