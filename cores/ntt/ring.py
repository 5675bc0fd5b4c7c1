"""The polynomials that a transform works on."""

from dataclasses import dataclass

from amaranth.lib import data

from litepqc.cores.common.bits import require_power_of_two
from litepqc.cores.ntt.modulus import Modulus


@dataclass(frozen=True)
class Ring:
    """Polynomials modulo X^`length` + 1, whose coefficients are modulo a prime.

    The `root` to the power of 2^`layers` is −1, and so X^`length` + 1 has that many factors. A
    polynomial's transform is its remainder by each factor in turn.
    """

    modulus: Modulus
    length: int
    root: int

    def __post_init__(self) -> None:
        require_power_of_two("the length", self.length)
        if not self.layers:
            raise ValueError(
                f"modulo {self.modulus.q}, the root {self.root} must give −1 when it is raised to "
                f"a power of two from 2 to {self.length}"
            )

    @property
    def layers(self) -> int:
        q, counts = self.modulus.q, range(self.length.bit_length())
        return next((k for k in counts if pow(self.root, 2**k, q) == q - 1), 0)

    @property
    def degree(self) -> int:
        """Of each factor."""
        return self.length >> self.layers

    def twiddle(self, number: int) -> int:
        """The root to the power of `number`, whose `layers` bits are reversed."""
        return pow(self.root, int(f"{number:0{self.layers}b}"[::-1], 2), self.modulus.q)

    def constant(self, factor: int) -> int:
        """The factor of that number is X^`degree` less this."""
        return self.root * self.twiddle(factor) ** 2 % self.modulus.q

    def word(self, lanes: int) -> data.ArrayLayout:
        """So many coefficients, the lowest first."""
        return data.ArrayLayout(self.modulus.bits, lanes)
