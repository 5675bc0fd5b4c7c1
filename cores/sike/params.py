"""Parameter sets: everything that decides the results."""

from dataclasses import dataclass
from typing import Literal

from litepqc.cores.common.bits import ceil_div, end_to_end
from litepqc.cores.engine.one_form import OneForm
from litepqc.cores.sike.bases import BASES

Side = Literal[2, 3]
"""The prime of which a party's isogeny has a power as its degree. A key pair is of side 3."""

STARTING_A = 6
"""Curves are y² = x³ + A·x² + x, over GF(p²) with i² = −1."""


@dataclass(frozen=True)
class ParameterSet(OneForm):
    """p = 2^`e2`·3^`e3` − 1. A message, the string s and a shared secret have `message_bytes`."""

    e2: int
    e3: int
    message_bytes: int

    @property
    def p(self) -> int:
        return 2**self.e2 * 3**self.e3 - 1

    @property
    def name(self) -> str:
        return f"SIKEp{self.p.bit_length()}"

    def basis(self, side: Side) -> list[tuple[int, int]]:
        """The real and the imaginary part of x(P), x(Q) and x(P − Q)."""
        numbers = [int(each, 16) for each in "".join(BASES[self.name].split()).split(",")[:-1]]
        pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
        return pairs[:3] if side == 2 else pairs[3:]

    def degrees(self, side: Side) -> list[int]:
        """Those of the steps of that side's walk, in their order."""
        return [3] * self.e3 if side == 3 else [2] * (self.e2 % 2) + [4] * (self.e2 // 2)

    def scalar_bits(self, side: Side) -> int:
        return self.e2 if side == 2 else (3**self.e3).bit_length() - 1

    def scalar_bytes(self, side: Side) -> int:
        return ceil_div(self.scalar_bits(side), 8)

    @property
    def number_bytes(self) -> int:
        """Of a number modulo p. An element of GF(p²) is two of them."""
        return ceil_div(self.p.bit_length(), 8)

    @property
    def seed_bytes(self) -> int:
        """That key generation draws: s, and then the scalar with its surplus bits."""
        return self.message_bytes + self.scalar_bytes(3)

    @property
    def random_bytes(self) -> int:
        """That encapsulation draws: the message."""
        return self.message_bytes

    @property
    def public_key_bytes(self) -> int:
        return 6 * self.number_bytes

    @property
    def secret_key_fields(self) -> list[range]:
        """Where s, the scalar and the public key lie."""
        return end_to_end([self.message_bytes, self.scalar_bytes(3), self.public_key_bytes])

    @property
    def secret_key_bytes(self) -> int:
        return self.seed_bytes + self.public_key_bytes

    @property
    def ciphertext_bytes(self) -> int:
        """c0 is a public key of side 2, and c1 the masked message."""
        return self.public_key_bytes + self.message_bytes

    @property
    def shared_secret_bytes(self) -> int:
        return self.message_bytes


def _by_name(*sets: tuple[int, int, int]) -> dict[str, ParameterSet]:
    return {ParameterSet(*each).name: ParameterSet(*each) for each in sets}


PARAMETER_SETS = _by_name((216, 137, 16), (250, 159, 24), (305, 192, 24), (372, 239, 32))
TOY_SETS = _by_name((8, 5, 16), (13, 7, 16))
"""They are our own. The second has an odd `e2`, as SIKEp610 has."""
