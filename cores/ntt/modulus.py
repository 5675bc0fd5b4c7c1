"""Arithmetic modulo a prime. A residue is a number below it."""

from dataclasses import dataclass

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import delayed

_MOST_ADDED = 4  # A constant with more ones than this is worth a DSP.


def times(value: Value, constant: int) -> Value:
    """The product with a positive `constant`."""
    if constant.bit_count() > _MOST_ADDED:
        return value * constant
    first, *others = (value << k for k in range(constant.bit_length()) if constant >> k & 1)
    return sum(others, first)


@dataclass(frozen=True)
class Modulus:
    """An odd `q`. The more often two divides q − 1, the shorter is its multiplier.

    With q = m·2^r + 1, dividing a number by 2^r is to take m times its low r bits from the others.
    A product is reduced by a few such *folds*, which leave it divided by a constant. So one factor
    must have been `scaled` by that.
    """

    q: int

    def __post_init__(self) -> None:
        if self.q < 3 or self.q % 2 == 0:
            raise ValueError(f"the modulus must be odd and at least 3, not {self.q}")

    @property
    def bits(self) -> int:
        return self.q.bit_length()

    @property
    def latency(self) -> int:
        """The cycles of `reduced`."""
        return 1 + self._folds

    def scaled(self, number: int) -> int:
        """What a factor must be for `reduced` to give the product with `number`."""
        return (number << self._shift * self._folds) % self.q

    def add(self, a: Value, b: Value) -> Value:
        """`b` may also be q."""
        total = a + b
        less = total - self.q
        return Mux(less[-1], total, less)[: self.bits]

    def subtract(self, a: Value, b: Value) -> Value:
        return self._lifted(a - b)

    def halve(self, a: Value) -> Value:
        return (a[1:] + Mux(a[0], (self.q + 1) // 2, 0))[: self.bits]

    def reduced(self, m: Module, product: Value) -> Value:
        """The residue of a product, or of the sum of two, divided by `scaled(1)`.

        The factors may be any numbers of `bits` bits. It comes `latency` cycles later, through an
        adder and with no register after that.
        """
        rest = delayed(m, product)
        for _ in range(self._folds):
            low, high = rest[: self._shift], rest.shift_right(self._shift)
            width = max(len(high), self.bits) + 1
            rest = delayed(m, (high - times(low, self.q >> self._shift))[:width].as_signed())
        return self._lifted(rest)

    def _lifted(self, number: Value) -> Value:
        """The residue of a `number` between −q and q."""
        return (number + Mux(number[-1], self.q, 0))[: self.bits]

    @property
    def _shift(self) -> int:
        return ((self.q - 1) & (1 - self.q)).bit_length() - 1

    @property
    def _folds(self) -> int:
        """Enough to bring the sum of two products below q. No fold goes down to −q."""
        return -(-(self.bits + 2) // self._shift)


class Multiplier(wiring.Component):
    """Gives a·b / `modulus.scaled(1)` for each pair, one a cycle, after `latency` cycles.

    Ports:
        i: The factors `a` and `b`, which may be any numbers of the modulus's width.
        o: The residue. It cannot be kept waiting.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, modulus: Modulus) -> None:
        self.modulus, self.latency = modulus, modulus.latency + 2
        factors = data.StructLayout({"a": modulus.bits, "b": modulus.bits})
        super().__init__(
            {
                "i": In(stream.Signature(factors, always_ready=True)),
                "o": Out(stream.Signature(modulus.bits, always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        factors = Signal.like(self.i.payload, reset_less=True)
        m.d.sync += factors.eq(self.i.payload)
        m.d.sync += self.o.payload.eq(self.modulus.reduced(m, factors.a * factors.b))
        m.d.comb += self.o.valid.eq(delayed(m, self.i.valid, self.latency, reset=True))
        return m
