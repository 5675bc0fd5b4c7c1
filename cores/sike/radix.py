"""How the hardware holds a number modulo p: in Montgomery's form, and seldom below p."""

from dataclasses import dataclass
from typing import Self

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.sike.params import ParameterSet

DSP_BITS = 18
_SPARE_BITS = 14
"""They let sums grow until the next product reduces them, so that nothing is ever compared."""


@dataclass(frozen=True)
class Radix:
    """A number has `digits` of `digit_bits`. The lowest two digits of `p` + 1 must be zero."""

    p: int
    digit_bits: int

    def __post_init__(self) -> None:
        if (self.p + 1) % 4**self.digit_bits:
            raise ValueError(f"p + 1 must be a multiple of 2^{2 * self.digit_bits}")

    @classmethod
    def of(cls, params: ParameterSet) -> Self:
        return cls(params.p, min(DSP_BITS, params.e2 // 2))

    @property
    def digits(self) -> int:
        return ceil_div(self.p.bit_length() + _SPARE_BITS, self.digit_bits)

    @property
    def width(self) -> int:
        """In bits. Montgomery's factor R is two to this power."""
        return self.digits * self.digit_bits

    @property
    def encoded_bits(self) -> int:
        """Of a number that comes in or goes out, in whole bytes."""
        return 8 * ceil_div(self.p.bit_length(), 8)

    @property
    def modulus_digits(self) -> list[int]:
        """Those of p + 1, lowest first."""
        places = range(0, self.width, self.digit_bits)
        return [((self.p + 1) >> place) % 2**self.digit_bits for place in places]

    def montgomery(self, number: int) -> int:
        return (number << self.width) % self.p
