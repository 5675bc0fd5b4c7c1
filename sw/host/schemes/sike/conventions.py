"""SIKE's digests and its check of keys."""

from litepqc.cores.sike.params import ParameterSet
from litepqc.cores.sike.scheme import SIKE
from litepqc.soc.schemes.sike import plain_model
from litepqc.sw.host.schemes.conventions import KemConventions
from litepqc.sw.host.schemes.sike import kat


class Sike(KemConventions[ParameterSet]):
    published, published_in_full = kat.FIRST, kat.ALL

    def seed_requests(self, params: ParameterSet) -> list[int]:
        return [params.message_bytes, params.scalar_bytes(3)]

    def public_key_in(self, secret_key: bytes, params: ParameterSet) -> bytes:
        return secret_key[params.seed_bytes :]

    def flaw(self, secret_key: bytes, params: ParameterSet) -> str | None:
        """Damage to s cannot be seen. It changes only the secrets of rejected ciphertexts."""
        if plain_model.keygen(params, secret_key[: params.seed_bytes])[1] == secret_key:
            return None
        return "its scalar does not belong to its public key"


CONVENTIONS = Sike(SIKE)
