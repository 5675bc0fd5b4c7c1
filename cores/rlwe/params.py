"""Parameter sets: everything that decides the results."""

from dataclasses import dataclass
from enum import IntEnum

from litepqc.cores.engine.one_form import OneForm

SEED_BYTES = 32
"""Of a key's seed, of the seed of its polynomial a, and of the coins of an encryption."""


class Label(IntEnum):
    """The byte that SHAKE256 takes before each kind of seed."""

    KEY, UNIFORM, ERRORS = range(3)


@dataclass(frozen=True)
class ParameterSet(OneForm):
    """Polynomials are modulo x^`n` + 1 and 256, so each coefficient is a byte."""

    n: int

    @property
    def name(self) -> str:
        return f"BinaryRingLWE-{self.n}"

    @property
    def binary_bytes(self) -> int:
        """Of a polynomial whose coefficients are bits."""
        return self.n // 8

    @property
    def first_offset(self) -> int:
        """The noise of coefficient k has its mean a half below k plus this."""
        return 2 - self.n // 2

    @property
    def seed_bytes(self) -> int:
        return SEED_BYTES

    @property
    def random_bytes(self) -> int:
        """That encapsulation draws: the message, which is the shared secret, and then the coins."""
        return self.binary_bytes + SEED_BYTES

    @property
    def public_key_bytes(self) -> int:
        """The seed of a, and then p."""
        return SEED_BYTES + self.n

    @property
    def secret_key_bytes(self) -> int:
        return self.binary_bytes

    @property
    def ciphertext_bytes(self) -> int:
        return 2 * self.n

    @property
    def shared_secret_bytes(self) -> int:
        return self.binary_bytes


PARAMETER_SETS = {each.name: each for each in map(ParameterSet, (256, 512))}
_TOY = ParameterSet(64)
TOY_SETS = {_TOY.name: _TOY}
"""It is our own, and has no security."""
