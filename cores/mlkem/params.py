"""Parameter sets: everything that decides the results."""

from dataclasses import dataclass

from litepqc.cores.common.bits import end_to_end
from litepqc.cores.engine.one_form import OneForm

N, Q, ROOT = 256, 3329, 17
"""Polynomials are modulo X^N + 1 and Q. The root has the order N."""
COEFFICIENT_BITS = 12
SEED_BYTES = 32
"""Of d, z, m, each hash, and the shared secret."""
LATER_NOISE = 2
"""The standard's η2."""


def packed_bytes(bits: int) -> int:
    """Of a polynomial whose coefficients have so many bits."""
    return N * bits // 8


@dataclass(frozen=True)
class ParameterSet(OneForm):
    """The matrix has `rank` by `rank` polynomials.

    Attributes:
        noise: The standard's η1, which is the largest coefficient of a secret.
        u_bits, v_bits: What a ciphertext keeps of each coefficient of u, and of v.
    """

    rank: int
    noise: int
    u_bits: int
    v_bits: int

    @property
    def name(self) -> str:
        return f"ML-KEM-{N * self.rank}"

    @property
    def vector_bytes(self) -> int:
        return self.rank * packed_bytes(COEFFICIENT_BITS)

    @property
    def seed_bytes(self) -> int:
        """That key generation draws: d, and then z."""
        return 2 * SEED_BYTES

    @property
    def public_key_bytes(self) -> int:
        return self.vector_bytes + SEED_BYTES

    @property
    def secret_key_fields(self) -> dict[str, range]:
        """Where the transform of s, the public key, its hash and z lie."""
        sizes = {
            "secret": self.vector_bytes,
            "public_key": self.public_key_bytes,
            "hash": SEED_BYTES,
            "rejection": SEED_BYTES,
        }
        return dict(zip(sizes, end_to_end(sizes.values()), strict=True))

    @property
    def secret_key_bytes(self) -> int:
        return self.secret_key_fields["rejection"].stop

    @property
    def ciphertext_bytes(self) -> int:
        return self.rank * packed_bytes(self.u_bits) + packed_bytes(self.v_bits)

    @property
    def shared_secret_bytes(self) -> int:
        return SEED_BYTES


_SETS = ParameterSet(2, 3, 10, 4), ParameterSet(3, 2, 10, 4), ParameterSet(4, 2, 11, 5)
PARAMETER_SETS = {each.name: each for each in _SETS}
_TOY = ParameterSet(1, 3, 11, 5)
TOY_SETS = {_TOY.name: _TOY}
"""It is our own, and has no security. A message needs N coefficients, so only the rank is less."""
