"""Numbers that record what is done with them, so that a formula in Python can become a routine."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from litepqc.cores.sike.microcode import Address, Op
from litepqc.cores.sike.radix import Radix

_RESTING = 16
"""Between routines, no number exceeds this multiple of p."""
_MOST_ADDED = 4
"""A greater factor is multiplied by, since sums would grow too far."""


@dataclass(frozen=True, eq=False)
class Number:
    """A number modulo p, of which the register holds at most `bound`.

    It is the result of an `op`, or else what a register held when the routine began.
    """

    trace: "Trace"
    bound: int
    op: Op | None = None
    operands: tuple["Number", ...] = ()
    constant: int = 0

    def __add__(self, other: "Number") -> "Number":
        return self.trace.result(self.bound + other.bound, Op.SUM, (self, other))

    def __sub__(self, other: "Number") -> "Number":
        """A multiple of p keeps it positive. A power of two is taken, so that few are needed."""
        p = self.trace.radix.p
        lift = p << (max(other.bound - 1, 0) // p).bit_length()
        return self.trace.result(self.bound + lift, Op.DIFFERENCE, (self, other), lift + 1)

    def __mul__(self, other: "Number") -> "Number":
        radix = self.trace.radix
        bound = (self.bound * other.bound >> radix.width) + radix.p
        return self.trace.result(bound, Op.START, (self, other))

    def offset(self, constant: int) -> "Number":
        """Adds to what the register holds, whatever its form."""
        wrapped = constant % 2**self.trace.radix.width
        return self.trace.result(self.bound + constant, Op.OFFSET, (self,), wrapped)

    def entered(self) -> "Number":
        """A plain number in Montgomery's form."""
        return self * self.trace.constant(2**self.trace.radix.width)

    def left(self) -> "Number":
        """Plain again, and below p.

        A product with a plain 1 is at most p, and is not zero unless its factor is. So it is exact
        for a number that is one too great.
        """
        successor = self.offset(self.trace.radix.montgomery(1))
        return (successor * self.trace.plain(1)).offset(-1)


@dataclass(frozen=True)
class Element:
    """One of GF(p²). A product takes three multiplications modulo p, and a square two."""

    real: Number
    imaginary: Number

    def __iter__(self) -> Iterator[Number]:
        return iter((self.real, self.imaginary))

    def __add__(self, other: "Element") -> "Element":
        return Element(self.real + other.real, self.imaginary + other.imaginary)

    def __sub__(self, other: "Element | int") -> "Element":
        if isinstance(other, int):
            return Element(
                self.real.offset(self.real.trace.radix.montgomery(-other)), self.imaginary
            )
        return Element(self.real - other.real, self.imaginary - other.imaginary)

    def __mul__(self, other: "Element") -> "Element":
        (a, b), (c, d) = self, other
        return Element(a * c - b * d, (a + b) * (c + d) - (a * c + b * d))

    def __rmul__(self, factor: int) -> "Element":
        if not 1 <= factor <= _MOST_ADDED:
            return Element(*(each * each.trace.constant(factor) for each in self))
        return self if factor == 1 else factor // 2 * self + (factor - factor // 2) * self

    def __pow__(self, exponent: int) -> "Element":
        if exponent != 2:
            return NotImplemented
        a, b = self
        return Element((a + b) * (a - b), (a + a) * b)

    @property
    def conjugate(self) -> "Element":
        return Element(self.real, self.real.trace.constant(0) - self.imaginary)

    @property
    def norm(self) -> Number:
        return self.real * self.real + self.imaginary * self.imaginary


Values: TypeAlias = "Number | Iterable[Values]"


class Trace:
    """The registers, as one routine sees them. A result that is asked for twice is made once.

    Attributes:
        reads, writes: The numbers that it finds in registers, and those that it leaves there.
        actions: Those of its numbers that are made only for what their `op` does.
        results: All that have an `op`, each after its operands.
    """

    def __init__(self, radix: Radix) -> None:
        self.radix = radix
        self.reads: dict[Address, Number] = {}
        self.writes: dict[Address, Number] = {}
        self.actions: list[Number] = []
        self.results: dict[object, Number] = {}

    def result(
        self, bound: int, op: Op, operands: tuple[Number, ...] = (), constant: int = 0
    ) -> Number:
        if bound >> self.radix.width:
            raise ValueError("a number may outgrow its register; reduce it by a product first")
        number = Number(self, bound, op, operands, constant)
        return self.results.setdefault((op, operands, constant), number)

    def plain(self, number: int) -> Number:
        return self.result(number, Op.CONSTANT, constant=number)

    def constant(self, number: int) -> Number:
        return self.plain(self.radix.montgomery(number))

    def constant_element(self, real: int, imaginary: int = 0) -> Element:
        return Element(self.constant(real), self.constant(imaginary))

    def number(self, address: Address, most: int = _RESTING) -> Number:
        """What that register holds at the start, which is at `most` so many times p."""
        return self.reads.setdefault(address, Number(self, most * self.radix.p))

    def elements(self, address: Address, count: int, most: int = _RESTING) -> list[Element]:
        numbers = [self.number(address.plus(k), most) for k in range(2 * count)]
        return list(map(Element, numbers[::2], numbers[1::2]))

    def received(self, address: Address) -> Number:
        """What `receive` has put there, in Montgomery's form. It may have come in unreduced."""
        plain = Number(self, 2**self.radix.encoded_bits - 1)
        return self.reads.setdefault(address, plain).entered()

    def write(self, address: Address, values: Values) -> None:
        """Puts all their numbers in the registers from `address` on."""
        for k, number in enumerate(_flattened(values)):
            if number.bound > _RESTING * self.radix.p:
                raise ValueError(f"a routine's result may exceed {_RESTING}p")
            if not number.op or number in self.writes.values():
                number = self._again(number)
            self.writes[address.plus(k)] = number

    def _again(self, number: Number) -> Number:
        """The same value, for a second register."""
        is_constant = number.op == Op.CONSTANT
        op, operands = (Op.CONSTANT, ()) if is_constant else (Op.OFFSET, (number,))
        copy = Number(self, number.bound, op, operands, number.constant * is_constant)
        self.results[copy] = copy
        return copy

    def receive(self, address: Address) -> None:
        self.writes[address] = self.result(0, Op.RECEIVE)

    def send(self, address: Address) -> None:
        self.actions.append(self.result(0, Op.SEND, (self.number(address),)))

    def choose(self) -> None:
        """Takes the bit that every address of the mode `CHOSEN` in this routine depends on."""
        self.actions.append(self.result(0, Op.CHOOSE))


def _flattened(values: Values) -> Iterator[Number]:
    if isinstance(values, Number):
        yield values
    else:
        for each in values:
            yield from _flattened(each)
